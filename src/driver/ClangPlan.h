#pragma once

#include "driver/Listing.h"
#include "steps/Step.h"

namespace kerf {

/// Reads the plan of a HIP command into a step for each job. The first step has only the driver's
/// own messages.
Expected<StepGraph> planClang(const DriverCommand &command);

} // namespace kerf
