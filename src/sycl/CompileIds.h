// For each compile icpx draws an id at random, such as "uid73eaadbb7954fa2e". It starts the names
// by which the runtime knows the file's local device globals and specialization constants.

#pragma once

#include "support/Masks.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf::sycl {

/// Adds to `ids` those in `bytes` that it lacks.
void findCompileIds(llvm::StringRef bytes, std::vector<std::string> &ids);
/// Gives each id a placeholder of the same length, which starts with `start`.
Masks maskCompileIds(llvm::ArrayRef<std::string> ids, llvm::StringRef start);

} // namespace kerf::sycl
