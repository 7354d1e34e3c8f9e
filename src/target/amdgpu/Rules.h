#pragma once

#include "target/Target.h"

namespace kerf {

/// Functions that llc would give a section each go to this one. They are laid out as lld lays those
/// out, so that the code object is the one that llc and lld make, gaps included.
constexpr llvm::StringLiteral comdatCodeSection = ".text.comdat";

std::unique_ptr<Target> createAMDGPUTarget(const llvm::Triple &triple);

} // namespace kerf
