#pragma once

#include "compile/Units.h"

namespace kerf {

/// Runs `work` once for each unit, on `threads` threads, after the units that it waits for. Of
/// those that are ready, the one with the longest path of work after it goes first. Stops at an
/// error.
Error runUnits(llvm::ArrayRef<Unit> units, unsigned threads,
               llvm::function_ref<Error(uint32_t unit, unsigned worker)> work);

} // namespace kerf
