#pragma once

#include "index/Index.h"
#include "index/Parameters.h"
#include "text/TextModule.h"

#include "llvm/ADT/DenseMap.h"

namespace kerf {

/// Compares the calls that the `live` functions make, and returns the result by callee. Where only
/// the meaning of instructions could tell, a pointer is taken to lead into the stack.
llvm::DenseMap<SymbolId, Parameters> compareCalls(const TextModule &module, const Index &index,
                                                  const std::vector<bool> &live);

} // namespace kerf
