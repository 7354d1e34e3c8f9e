#pragma once

#include "rewrite/SourceJobs.h"

namespace kerf {

/// Runs the jobs of icpx that compile sources, in forks of paused front ends where that is exact.
class SyclSources {
public:
  /// Reads the driver's plan, before any rewrite. Returns null if a command that links has no job
  /// to serve, and declines one that only compiles unless all its jobs are known.
  static Expected<std::unique_ptr<SyclSources>> create(const StepGraph &graph, bool links,
                                                       const Scratch &scratch,
                                                       const Surroundings &surroundings);

  const SourceJobs &jobs() const { return *sourceJobs; }
  /// Gives the steps their actions. They keep their jobs.
  void rewrite(StepGraph &graph);
  /// Has the cached command in `graph` serve only the same files, if its output has a compile's id.
  void keepIdsUnique(StepGraph &graph);

private:
  Error compile(const Job &job, StepContext &context);

  std::unique_ptr<SourceJobs> sourceJobs;
  /// This has the reason for each step that is left as it is, and is empty for the others.
  std::vector<Refusal> obstacles;
  /// These are the absolute paths of the command's sources and outputs.
  Record places;
  std::atomic<bool> showsId = false;
};

} // namespace kerf
