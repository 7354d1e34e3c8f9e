#pragma once

#include "compile/Options.h"
#include "compile/UnitModules.h"

namespace kerf {

/// Gets each unit's result from the cache or from a worker. Gives none if the module has to be
/// compiled as one unit instead.
Expected<std::optional<std::vector<UnitResult>>>
compileUnits(llvm::ArrayRef<Unit> units, std::vector<UnitModule> &modules,
             llvm::ArrayRef<std::string> names, const CompileOptions &options,
             const Assembler &assembler, Cache &cache, Timeline &timeline);

} // namespace kerf
