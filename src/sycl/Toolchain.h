#pragma once

#include "support/Error.h"

#include <optional>

namespace kerf::sycl {

/// Returns the newest LLVM that a release of Intel's compiler can be built on, if that is known.
std::optional<unsigned> llvmOfIntelRelease(llvm::StringRef producer);

/// Images go back to the toolchain that wrote the input, and an LLVM cannot read newer bitcode than
/// its own. So this fails if `producer` is known to be unable to read what LLVM `ours` writes, and
/// warns if it may be unable.
Error checkToolchain(llvm::StringRef input, llvm::StringRef producer, unsigned ours,
                     const WarningHandler &warnings);

} // namespace kerf::sycl
