#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace kerf {

/// A program's dependencies are the paths that it has loaded, and the bare names that it has asked
/// the loader for. Returns them with each name replaced by the files that the loader could now
/// choose from, on LD_LIBRARY_PATH and in its cache. So a library that comes to hide another
/// counts, and no other change of those places does.
std::vector<std::string> findLibraries(llvm::ArrayRef<std::string> dependencies);

} // namespace kerf
