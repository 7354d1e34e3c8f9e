#pragma once

#include "steps/JobSlots.h"
#include "steps/Launcher.h"
#include "steps/StagedOutputs.h"
#include "steps/Timeline.h"

namespace kerf {

/// What a graph is run with. None of it changes the result.
struct ExecutorOptions {
  Cache &cache;
  Timeline &timeline;
  OutputFiles &outputs;
  /// This many steps may run at once. With a launcher, it counts other machines' cores.
  unsigned threads = 1;
  /// The steps may use this many bytes together. If it is 0, they may use what is available.
  uint64_t memory = 0;
  /// Each step but the first needs one of these slots, unless they are null.
  JobSlots *slots = nullptr;
  /// The launcher runs errands on other machines. It may be null.
  std::unique_ptr<Launcher> launcher;
  /// It is called from any thread, one call at a time, and may be empty.
  std::function<void(size_t done, size_t tasks)> progress;
};

/// Takes each step from the cache or runs it, as soon as its inputs, a slot and memory allow. Then
/// puts the outputs in place, and adds the steps to the timeline. The result has all that they
/// printed, in their order. After the first failure no more steps start, and no output appears.
Expected<Result> execute(StepGraph graph, const ExecutorOptions &options,
                         StagedOutputs *staged = nullptr);

} // namespace kerf
