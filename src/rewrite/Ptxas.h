#pragma once

#include "steps/Step.h"

namespace kerf {

/// Has each of the graph's runs of ptxas come from the cache, or else use the free slots.
void assembleInParallel(StepGraph &graph);

} // namespace kerf
