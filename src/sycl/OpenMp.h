#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Intel's OpenMP runtime finds a device's kernels and variables through one table, where the
/// compiler gave each an entry of its own.
Error linkOffloadEntries(llvm::Module &module, const OpenMpOptions &options);

} // namespace kerf::sycl
