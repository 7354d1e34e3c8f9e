// kerf reads and copies data several times as often as lld. Past the limits here that costs more
// than the code's pieces can save, so these functions return `Declined`.

#pragma once

#include "index/Index.h"
#include "link/LinkInputs.h"
#include "support/Journal.h"

namespace kerf {

/// Finds the data that takes room in the bitcode, before anything has read it.
Error refuseMostlyData(const LinkInputs &inputs, const Journal &journal);
/// Finds the data that takes room only in the output, such as a 1 and then millions of zeros.
Error refuseMostlyData(const Index &index);

} // namespace kerf
