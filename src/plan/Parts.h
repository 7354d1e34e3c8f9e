#pragma once

#include "index/Program.h"
#include "plan/CallGraph.h"
#include "plan/Plan.h"

namespace kerf {

/// Gives every symbol of a planned split its place. `plan` must have at least one part.
Layout layOutParts(const Program &program, const Target &target, const PartTies &ties,
                   const CallGraph &graph, const Plan &plan, const LinkOptions &options);

} // namespace kerf
