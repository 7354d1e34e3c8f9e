#pragma once

#include "compile/Messages.h"
#include "compile/Units.h"

namespace kerf {

/// A unit's IR, free of anything that depends on the rest of the program without affecting its
/// code.
struct UnitModule {
  /// Its callees lack their summaries' contents, and it lacks the maxima.
  UnitRequest request;
  /// The names that were numbered afresh: from the unit's own to the program's.
  llvm::StringMap<std::string> programNames;

  llvm::StringRef programName(llvm::StringRef name) const {
    auto found = programNames.find(name);
    return found == programNames.end() ? name : found->second;
  }
};

struct UnitModules {
  std::vector<UnitModule> modules;
  /// The symbols that were local, and are hidden in the units, with their names in an object.
  llvm::StringMap<std::string> locals;
};

/// With `willBeMerged`, the objects go through `mergeObjects`, which can rename symbols.
Expected<UnitModules> extractUnits(Program &program, const Target &target,
                                   llvm::ArrayRef<Unit> units, bool willBeMerged);

} // namespace kerf
