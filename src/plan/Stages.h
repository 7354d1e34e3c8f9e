// A piece waits for the summaries of its callees. A stage is a set of pieces that can be compiled
// at the same time, and that may therefore share buckets.

#pragma once

#include "plan/Groups.h"
#include "plan/Units.h"

namespace kerf {

/// See `Group::stage` and `Group::chainLength`.
struct CalleeStage {
  uint32_t number, chainLength;
};

/// Returns the stage of each shared callee's group, and ties the groups that would wait for each
/// other. The main group waits for `indirectTargets`.
llvm::DenseMap<SymbolId, CalleeStage> findStages(const Index &index,
                                                 llvm::ArrayRef<Sharing> sharing,
                                                 const Symbols &indirectTargets, TiedSets &tied);

/// Returns each unit's stage. Units of one stage need none of each other, except in the highest
/// level.
std::vector<uint32_t> findStages(llvm::ArrayRef<Unit> units);

} // namespace kerf
