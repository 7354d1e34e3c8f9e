#pragma once

#include "compile/Misses.h"
#include "steps/Batch.h"
#include "steps/Timeline.h"

namespace kerf {

/// Makes the steps that have a toolchain compile the pieces of one module.
class TaskSteps {
public:
  using Accept = std::function<Expected<StepGraph>(TaskResult)>;

  /// Unless the results `areRepeatable`, none is cached.
  TaskSteps(const CompileOptions &options, const History::Topic &topic, const Index &index,
            bool areRepeatable);

  /// Returns the step that answers `request`, and one that calls `accept` with the answer.
  StepGraph answer(TaskRequest request, Timeline::Task record, Accept accept) const;
  /// Answers a request in the caller's own slot, and caches nothing.
  Expected<TaskResult> answerNow(TaskRequest request) const;

private:
  const CompileOptions &options;
  std::string source;
  /// This is empty if the results are cached.
  std::string reasonNotToCache;
  /// The keys of pieces have only its digest, so this tells whether the tools are still the same.
  Key toolsKey;
  /// Working out this digest reads the tools, unless the cache remembers it.
  std::string toolsIdentity;
  /// This is set only if the results are cached.
  std::optional<MissExplainer> explainer;
  Key commonKey{"unit"};
  std::shared_ptr<const std::string> setup;
};

/// Returns what answers those steps' errands on another machine.
Expected<ErrandRunner> prepareForErrands(llvm::StringRef setup);

} // namespace kerf
