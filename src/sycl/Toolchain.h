#pragma once

#include "support/Error.h"

#include <optional>

namespace kerf::sycl {

/// The newest LLVM that a release of Intel's compiler can be built on, where that is known.
std::optional<unsigned> llvmOfIntelRelease(llvm::StringRef producer);

/// Bitcode reads only forward, and images go back to the toolchain that wrote the input. Fails if
/// `producer` is known to be unable to read what LLVM `ours` writes, and warns if it may be.
Error checkToolchain(llvm::StringRef input, llvm::StringRef producer, unsigned ours,
                     const WarningHandler &warnings);

} // namespace kerf::sycl
