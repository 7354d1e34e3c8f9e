#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Marks the entry points, and makes internal every function that the runtime need not find.
void setLinkages(llvm::Module &image, llvm::ArrayRef<llvm::Function *> entryPoints,
                 const Options &options);

/// Removes the variables and declarations that nothing uses, and the metadata about kernels of
/// other images.
void removeUnused(llvm::Module &image);

/// Returns the functions that the image uses, and that nothing is known to provide.
std::vector<std::string> findUndefinedFunctions(const llvm::Module &image);

} // namespace kerf::sycl
