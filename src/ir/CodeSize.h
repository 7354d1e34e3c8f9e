#pragma once

#include "index/Graph.h"
#include "ir/NativeProgram.h"

namespace llvm {
class TargetMachine;
} // namespace llvm

namespace kerf {

/// Returns each symbol's weight. A cost is the sum of LLVM's code size estimates, as LLVM's AMDGPU
/// splitter counts it. Each thread calls `createMachine` once; if that gives null, the estimates
/// are the generic ones.
std::vector<Weight> weigh(NativeProgram &program,
                          llvm::function_ref<std::unique_ptr<llvm::TargetMachine>()> createMachine);

} // namespace kerf
