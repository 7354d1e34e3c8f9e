#pragma once

#include "support/Error.h"
#include "target/CodegenOptions.h"
#include "target/Task.h"

#include <memory>

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace kerf {

/// LLVM's back end, inside a worker.
class CodeGenerator {
public:
  /// Sets LLVM's global options, so a process can make only one.
  static Expected<std::unique_ptr<CodeGenerator>> create(const CodegenOptions &options);
  ~CodeGenerator();

  TaskResult compile(const TaskRequest &request);

private:
  CodeGenerator(const CodegenOptions &options, std::unique_ptr<llvm::TargetMachine> machine);

  Error serve(llvm::Module &module, const TaskRequest &request, TaskResult &result);
  Error emit(llvm::Module &module, const TaskRequest &request, TaskResult &result);

  CodegenOptions options;
  /// The machine is kept from task to task, because its subtargets take longer to build than most
  /// units do.
  std::unique_ptr<llvm::TargetMachine> machine;
};

} // namespace kerf
