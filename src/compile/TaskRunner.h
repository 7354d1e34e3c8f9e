#pragma once

#include "compile/Options.h"
#include "plan/UnitLayout.h"

namespace kerf {

struct UnitResults {
  std::vector<TaskResult> results;
  /// If not empty, there are no results, and this says why the module has to be one unit instead.
  std::string needsWholeModule;
};

/// Gets each unit's result from the cache or from a worker.
Expected<UnitResults> compileUnits(llvm::ArrayRef<Unit> units, std::vector<UnitModule> &modules,
                                   llvm::ArrayRef<std::string> names, const CompileOptions &options,
                                   const Assembler &assembler, Cache &cache, Timeline &timeline);

} // namespace kerf
