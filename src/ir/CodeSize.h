#pragma once

#include "index/Graph.h"

namespace llvm {
class Function;
class TargetTransformInfo;
} // namespace llvm

namespace kerf {

/// The sum of the instructions' code size costs, as LLVM's AMDGPU splitter counts it.
Cost codeSize(const llvm::Function &function, const llvm::TargetTransformInfo &costs);

} // namespace kerf
