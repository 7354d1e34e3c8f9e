#pragma once

#include "driver/DeviceJob.h"

namespace kerf {

struct JobRunnerOptions {
  CompileOptions compile;
  CacheOptions cache;
  /// These are the build's slots. They may be null.
  JobSlots *slots = nullptr;
  /// The driver has named temporary files in this folder.
  const Scratch &scratch;
  Journal journal;
  /// Makes the services of one device job. Any thread may call it.
  std::function<Services(Cache &, Timeline &)> makeServices;
};

/// Runs a driver's jobs, side by side as far as they and the slots allow, and adds them to
/// `timeline`. The result has what the driver would have printed, in its order. No job runs quite
/// as the driver has it, so any failure is an `Error`, after which the command has to run as it is.
Expected<ProcessResult> runJobs(DriverPlan plan, const JobRunnerOptions &options,
                                Timeline &timeline);

} // namespace kerf
