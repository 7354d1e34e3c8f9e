#pragma once

#include "jobs/JobSlots.h"

#include <condition_variable>
#include <mutex>
#include <set>

namespace kerf {

/// Shares the slots of one command between its jobs, and between the workers of those. Each job
/// takes a slot for itself, and jobs come before workers.
class CommandSlots final : public JobSlots {
public:
  /// All slots but one come from `build`, unless that is null.
  CommandSlots(unsigned most, JobSlots *build) : most(most), build(build) {}

  /// Waits for a slot. Of the jobs that wait, the one with the lowest number gets it.
  void startJob(unsigned job);
  void endJob();

  bool tryTake() override;
  void giveBack() override;
  bool areWanted() const override;
  unsigned sharers() const override;

private:
  bool takeIfFree();

  unsigned most;
  JobSlots *build;
  mutable std::mutex mutex;
  std::condition_variable changed;
  std::set<unsigned> waiting;
  unsigned taken = 0, jobs = 0;
};

} // namespace kerf
