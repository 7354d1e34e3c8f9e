// For each compile icpx draws an id at random, such as "uid73eaadbb7954fa2e". It starts the names
// by which the runtime knows the file's local device globals and specialization constants.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf::sycl {

/// Overwrites each id with a placeholder of the same length, and returns the ids by the numbers of
/// those. It numbers the `known` ids first.
std::vector<std::string> hideCompileIds(std::string &bytes, std::vector<std::string> known = {});
/// Counts the placeholders.
size_t countHiddenIds(llvm::StringRef bytes);
/// Does the same as the first for these ids alone.
void hideKnownIds(std::string &bytes, llvm::ArrayRef<std::string> ids);
void restoreCompileIds(std::string &bytes, llvm::ArrayRef<std::string> ids);

} // namespace kerf::sycl
