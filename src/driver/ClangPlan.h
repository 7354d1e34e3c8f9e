#pragma once

#include "driver/Listing.h"
#include "steps/Step.h"

namespace kerf {

/// Reads the plan of a command into a step for each job. The first step has only the driver's own
/// messages. The command is declined unless it has a device job, or `mayOnlyLink` and ends in
/// clang's linker wrapper.
Expected<StepGraph> planClang(const DriverCommand &command, bool mayOnlyLink);

bool hasDeviceJob(const StepGraph &graph);
bool isLinkerWrapper(const Job &job);

} // namespace kerf
