#pragma once

#include "driver/Listing.h"
#include "steps/Step.h"

namespace kerf {

struct IcpxPlan {
  /// Each job is a step, which follows all before it. The first has only the driver's messages.
  /// The artifacts are complete only for the jobs that compile a source.
  StepGraph graph;
  /// The driver's own tools are here.
  std::string compilerFolder;
};

Expected<IcpxPlan> planIcpx(const DriverCommand &command);

/// The files in which a device's front end describes the kernels to the host's. A path is empty if
/// the job has no such file.
struct Integration {
  std::string header, footer;
  /// The job writes them. Otherwise it reads them.
  bool isWritten = false;
};

bool compilesSycl(const Job &job);
Integration integrationOf(const Job &job);
/// Returns the id that the driver has drawn for the job's source, or an empty string.
std::string compileIdOf(const Job &job);

} // namespace kerf
