#pragma once

#include "jobs/Jobserver.h"
#include "support/Journal.h"

namespace kerf {

/// Forks, and returns in the child, which does the work. The parent ends as the child does, once it
/// has cleaned up. It reports under `name`, and gives back the child's tokens of `jobserver`, which
/// may be null.
Journal continueSupervised(llvm::StringRef name, Jobserver *jobserver);

} // namespace kerf
