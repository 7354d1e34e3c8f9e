#pragma once

#include "plan/Units.h"

namespace kerf {

/// What is to be done for the units. Each is called from several threads, and told which.
struct UnitSteps {
  /// Once for each unit, after those that it waits for. True if that was all it needs.
  llvm::function_ref<bool(uint32_t unit, unsigned thread)> lookUp;
  /// For the other units.
  llvm::function_ref<Error(llvm::ArrayRef<uint32_t> batch, unsigned thread)> generate;
  /// A thread has nothing to do, for now or for good.
  llvm::function_ref<void()> rest;
};

/// Of the units that are ready, the one with the longest path of work after it goes first. Without
/// `inBatches`, a batch is one unit. Stops at an error.
Error runUnits(llvm::ArrayRef<Unit> units, unsigned threads, bool inBatches,
               const UnitSteps &steps);

} // namespace kerf
