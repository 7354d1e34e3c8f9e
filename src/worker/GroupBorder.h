#pragma once

#include "target/Task.h"

namespace llvm {
class Function;
class Module;
} // namespace llvm

namespace kerf {

/// Carries across the calls that leave or enter a group what the optimizer would have carried in
/// the whole module. Its steps are taken in order, each once.
class GroupBorder {
public:
  GroupBorder(llvm::Module &module, const TaskRequest &request)
      : module(module), request(request) {}

  bool isEmpty() const { return request.sharedCallees.empty() && request.calleeAttributes.empty(); }

  void beforeOptimizing();
  void afterInlining();
  /// Is called before the passes that hand attributes down from kernels to local functions.
  void beforeInheriting();
  void beforeAttributor();
  void afterAttributor();
  /// Returns the attributes of the group's shared callees.
  std::vector<Summary> afterOptimizing();

private:
  void addCaller(llvm::Function &callee, const SharedCallee &facts, const Record &attributes);

  llvm::Module &module;
  const TaskRequest &request;
  /// These kernels stand for those of other groups.
  std::vector<llvm::Function *> callers;
  /// These stand for the code of other groups.
  std::vector<llvm::Function *> unknowns;
};

} // namespace kerf
