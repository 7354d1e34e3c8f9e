// The tools after the post-link are cached by an image's bytes, so those bytes must not change with
// code that the image does not hold. These functions remove what an image inherits from the whole
// program: names, order and module-wide lists.

#pragma once

#include "llvm/IR/Module.h"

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

} // namespace kerf::sycl
