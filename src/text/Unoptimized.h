#pragma once

#include "index/Index.h"
#include "text/TextModule.h"

namespace kerf {

/// Adds to the symbols what only a module that comes straight from a front end needs. This comes
/// before `completeIndex`.
void describeUnoptimized(const TextModule &module, Index &index);

/// Marks as local the functions that the optimizer is about to make so, which is all but the
/// kernels. Their text keeps its linkage, so the optimizer does to a piece what it does to the
/// whole.
void expectInternalizing(Index &index);

} // namespace kerf
