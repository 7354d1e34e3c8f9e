#pragma once

#include "steps/Step.h"

namespace kerf {

/// Sees to it that a device link of bitcode goes to kerf's lld, whether a job is that link or
/// starts it.
void useDropInLinker(StepGraph &graph);

} // namespace kerf
