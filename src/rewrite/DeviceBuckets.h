#pragma once

#include "rewrite/SourceJobs.h"
#include "steps/Step.h"
#include "support/Error.h"

namespace kerf {

/// Replaces each device job by steps that give the same output and messages. The front end runs
/// once, and the optimizer and the back end in cached buckets.
void compileInBuckets(StepGraph &graph, const SourceJobs &jobs);

} // namespace kerf
