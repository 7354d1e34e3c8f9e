#pragma once

#include "index/Layout.h"
#include "plan/CallGraph.h"
#include "plan/Plan.h"

namespace kerf {

/// Gives every symbol of a planned split its place. `plan` has at least one part.
Layout layOutLinkable(const NativeProgram &program, const Target &target, const Ties &ties,
                      const CallGraph &graph, const Plan &plan, const LinkOptions &options);

} // namespace kerf
