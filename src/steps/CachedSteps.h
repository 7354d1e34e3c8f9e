#pragma once

#include "steps/Step.h"
#include "store/Cache.h"

namespace kerf {

/// Looks all the steps up at once. Each that is in the cache gets its result, and its files are
/// written. Returns which those are.
Expected<std::vector<bool>> replayFromCache(llvm::ArrayRef<Step *> steps, Cache &cache);
/// Stores the result of a step that has run, as far as its policy allows.
void storeInCache(Step &step, Cache &cache);

} // namespace kerf
