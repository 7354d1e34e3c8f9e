#pragma once

#include "store/Cache.h"

namespace kerf {

/// Notes that `command` compiles `source`, and returns the last few others that were compiled with
/// the same flags, from the same folders. The first commands of a parallel build know of each other
/// in time if each calls this before it starts its driver.
Record meetNeighbours(Cache &cache, llvm::ArrayRef<std::string> command, llvm::StringRef source);

} // namespace kerf
