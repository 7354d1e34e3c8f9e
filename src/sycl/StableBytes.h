// The tools after the post-link are cached by an image's bytes. Those must not change with code
// that the image does not hold, yet names, order and module-wide lists all come from the program.

#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Which of a template's instances has the plain name, and which of two types with one layout
/// survives the link, depends on the whole program. So only names that a back end needs are kept.
void forgetTypeNames(llvm::Module &program);

/// Gives `image` an order, local names and lists that depend only on what it holds.
void stabilize(llvm::Module &image);

} // namespace kerf::sycl
