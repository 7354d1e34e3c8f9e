#pragma once

#include "driver/IcpxPlan.h"
#include "rewrite/Surroundings.h"
#include "support/Scratch.h"

namespace kerf {

/// Has a SYCL link use kerf's post-link, and run each tool on all images at once, from the cache.
/// Returns the number of jobs that the user has asked the driver for, or 0.
Expected<unsigned> compileImagesTogether(IcpxPlan &plan, const Scratch &scratch,
                                         const Surroundings &surroundings);

} // namespace kerf
