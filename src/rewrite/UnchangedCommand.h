#pragma once

#include "rewrite/SourceJobs.h"
#include "steps/StagedOutputs.h"

namespace kerf {

/// Returns the key of a command's whole plan, as the driver has given it. Returns nothing if one of
/// its jobs may read a file that is neither in the key nor among the compilers' lookups.
std::optional<Key> keyOfPlan(const StepGraph &graph, const SourceJobs &jobs);

/// Makes one cached step of all but the driver's own messages, so that an unchanged command runs no
/// job at all.
void answerFromCache(StepGraph &graph, const Key &key, const StagedOutputs &outputs);

} // namespace kerf
