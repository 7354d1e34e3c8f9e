#pragma once

#include "jobs/Jobserver.h"
#include "support/Journal.h"

#include <functional>

namespace kerf {

/// Has another program do a command's work, by becoming it. Does not return.
using Fallback = std::function<void(const Journal::Failure &)>;

/// Forks, and returns in the child, which does the work. The parent ends as the child does, once it
/// has cleaned up. It reports under `name`, and gives back the child's tokens of `jobserver`, which
/// may be null. If the child dies or reports a failure, a second child calls `fallback`, if any.
Journal continueSupervised(llvm::StringRef name, Jobserver *jobserver, const Fallback &fallback);

} // namespace kerf
