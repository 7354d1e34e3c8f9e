#pragma once

#include "steps/Timeline.h"
#include "tools/Tool.h"

namespace kerf {

/// Prints the ways that a command has taken, and why it has missed the cache.
void explain(const Timeline &timeline, const Tool &tool);

} // namespace kerf
