#pragma once

#include "index/Layout.h"
#include "plan/Groups.h"
#include "plan/UnitLayout.h"

#include "llvm/ADT/StringSet.h"

namespace kerf {

/// Makes a module of each group, in a form that depends on nothing outside it.
class GroupExtractor {
public:
  /// With `willBeMerged`, the objects go through `mergeObjects`, which can rename symbols.
  GroupExtractor(NativeProgram &program, const Target &target, const Grouping &grouping,
                 bool willBeMerged);

  Expected<std::vector<UnitModule>> extractGroups();
  /// Of the `Sharing::OnDemand` constants, it has those that are `needed`, by name.
  Expected<UnitModule> extractVariables(llvm::ArrayRef<std::string> needed);

  /// Those constants, which are hidden in the groups, with their names in an object.
  const llvm::StringMap<std::string> &locals() const { return promotedLocals; }

private:
  PieceLayout layOut(const Group &group, llvm::ArrayRef<SymbolId> demanded = {});
  UnitModule finish(llvm::Module &module, const Group &group) const;

  NativeProgram &program;
  const Index &index;
  const Target &target;
  const Grouping &grouping;
  bool willBeMerged;

  Layout layout;
  llvm::StringMap<std::string> promotedLocals;
  /// By name, since symbols cannot be looked at during extraction.
  llvm::StringSet<> renamable, copied;
  /// By symbol.
  std::vector<const Group *> homes, addedTo;
  std::vector<bool> usedElsewhere;
};

} // namespace kerf
