#pragma once

#include "steps/Step.h"

namespace kerf {

/// LLVM 19's linker wrapper optimizes the device's code itself. This has it hand the linked bitcode
/// to lld instead, as later ones do. The command is declined if it does nothing else that kerf
/// could serve, and that cannot be had.
Error leaveOptimizingToLld(StepGraph &graph, Cache &cache);

} // namespace kerf
