#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Gathers the offload entries into one table. The compiler gives each kernel and variable an entry
/// of its own, but Intel's OpenMP runtime looks for a single table.
Error linkOffloadEntries(llvm::Module &module, const OpenMpOptions &options);

} // namespace kerf::sycl
