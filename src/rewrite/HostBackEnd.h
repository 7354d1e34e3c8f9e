#pragma once

#include "rewrite/SourceJobs.h"
#include "steps/Step.h"

namespace kerf {

/// Replaces each job that compiles for the host by steps that need the device code only at
/// their end, and whose back end is cached.
void compileHostApart(StepGraph &graph, const SourceJobs &jobs);

} // namespace kerf
