// The tools after the post-link are cached by an image's bytes, so those bytes must not change with
// code that the image does not hold. These functions remove what an image inherits from the whole
// program: names, order and module-wide lists.

#pragma once

#include "support/Masks.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/IR/Module.h"

#include <string>
#include <vector>

namespace kerf::sycl {

using UniqueIds = std::vector<std::pair<llvm::GlobalVariable *, llvm::StringRef>>;

/// Removes the names of C++ types, except those that a back end needs. Which instance of a template
/// has the plain name, and which of two types with one layout survives the link, depend on the
/// whole program.
void forgetTypeNames(llvm::Module &program);

/// Gives `image` an order, local names and lists that depend only on what it holds.
///
/// Returns the device globals' true names, in which the image then lacks the compile's random id.
UniqueIds stabilize(llvm::Module &image);
void restore(const UniqueIds &ids);

// For each compile icpx draws an id at random, such as "uid73eaadbb7954fa2e". It starts the names
// by which the runtime knows the file's local device globals and specialization constants.

/// Adds to `ids` those in `bytes` that it lacks.
void findCompileIds(llvm::StringRef bytes, std::vector<std::string> &ids);
/// Gives each id a placeholder of the same length, which starts with `start`.
Masks maskCompileIds(llvm::ArrayRef<std::string> ids, llvm::StringRef start);

} // namespace kerf::sycl
