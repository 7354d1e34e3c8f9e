#pragma once

#include "compile/Options.h"
#include "compile/UnitModules.h"

namespace kerf {

/// A step that follows code generation, and is cached with it.
struct Assembler {
  /// Joins each unit's key.
  std::string identity;
  /// Replaces the result's code. Called from several threads. May be empty.
  std::function<Error(UnitResult &)> run;
};

/// Gets each unit's result from the cache or from a worker. Gives none if the module has to be
/// compiled as one unit instead.
Expected<std::optional<std::vector<UnitResult>>>
compileUnits(llvm::ArrayRef<Unit> units, std::vector<UnitModule> &modules,
             llvm::ArrayRef<std::string> names, const CompileOptions &options,
             const Assembler &assembler, Cache &cache, Timeline &timeline);

} // namespace kerf
