#pragma once

#include "driver/Listing.h"
#include "steps/Step.h"

namespace kerf {

struct IcpxPlan {
  /// Each job is a step, which follows all before it. The first has only the driver's messages.
  StepGraph graph;
  /// The driver's own tools are here.
  std::string compilerFolder;
};

Expected<IcpxPlan> planIcpx(const DriverCommand &command);

} // namespace kerf
