#pragma once

#include "rewrite/SourceJobs.h"

namespace kerf {

/// Explains the misses of a compiler's whole command.
class CommandHistory {
public:
  /// Reads the driver's plan, before any rewrite.
  CommandHistory(const StepGraph &graph, const SourceJobs &jobs);

  /// Has the rewritten graph keep the history, whether or not it can come whole from the cache.
  void addTo(StepGraph &graph) const;

private:
  const SourceJobs &jobs;
  std::vector<Job> plan;
};

} // namespace kerf
