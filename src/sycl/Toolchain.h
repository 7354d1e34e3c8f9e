#pragma once

#include "support/Error.h"

#include <optional>

namespace kerf::sycl {

/// Intel's compiler names itself in bitcode by this, and then its release.
constexpr llvm::StringLiteral intelProducer = "Intel.oneAPI.DPCPP.Compiler_";

/// Returns the newest LLVM that a release of Intel's compiler can be built on, if that is known.
std::optional<unsigned> llvmOfIntelRelease(llvm::StringRef producer);

/// Returns why a kerf on LLVM `ours` leaves the post-link of this producer's modules to the
/// toolchain's own tool, or nothing. Each release has its own contract with its runtime, so kerf
/// serves only those that its tests compare with Intel's tool.
std::string reasonToLeave(llvm::StringRef producer, unsigned ours);

/// Images go back to the toolchain that wrote the input, and an LLVM cannot read newer bitcode than
/// its own. So this fails if `producer` is known to be unable to read what LLVM `ours` writes, and
/// warns if it may be unable.
Error checkToolchain(llvm::StringRef input, llvm::StringRef producer, unsigned ours,
                     const WarningHandler &warnings);

} // namespace kerf::sycl
