#pragma once

#include "ir/Layout.h"
#include "plan/Plan.h"
#include "split/CallGraph.h"

namespace kerf {

/// Gives every symbol of a planned split its place. `plan` has at least one part.
Layout layOutLinkable(const Program &program, const Target &target, const Ties &ties,
                      const CallGraph &graph, const Plan &plan, const LinkOptions &options);

} // namespace kerf
