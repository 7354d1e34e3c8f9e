#pragma once

#include "index/Program.h"
#include "plan/PartTies.h"

namespace kerf {

/// Fills in the names and linkages that must change, for each part to reach what it declares.
void promote(Layout &layout, const Program &program, const Target &target, const PartTies &ties,
             const LinkOptions &options);

} // namespace kerf
