#pragma once

#include "compile/Options.h"

namespace kerf {

/// Sees to it that tokens go back, launched commands end and their folder goes, even if this
/// process ends by a signal or a crash.
void cleanUpIfInterrupted(const CompileOptions &options);

/// The same, now: for an exit that runs no destructors.
void cleanUpJobs();

} // namespace kerf
