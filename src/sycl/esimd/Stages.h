// These are the stages that `lower` runs. Each comment names the file that has the stage.

#pragma once

#include "sycl/esimd/Calls.h"

namespace kerf::sycl::esimd {

// SharedMemory.cpp: Checks the uses of `slm_init`, before anything is inlined.
Error checkSlmInit(llvm::Module &module);

// Inlining.cpp: Marks nearly every function `alwaysinline`.
void markForInlining(llvm::Module &module, bool honoursNoInline);

// Globals.cpp: Replaces each global that wraps a vector with that vector.
void unwrapVectorGlobals(llvm::Module &module);

// Barriers.cpp: Gives named barriers their ids.
Error allocateNamedBarriers(llvm::Module &module);

// Instructions.cpp: Lowers builtins and instructions, but not the accesses that
// `settleVectorAccesses` decides.
Error rewriteInstructions(llvm::Module &module);

// Globals.cpp: Turns `vload` and `vstore` into plain accesses. Until `addressesAreKnown`, it leaves
// those that could access a volatile global. After that, those that do become intrinsics.
Error settleVectorAccesses(llvm::Module &module, bool addressesAreKnown);

// VectorArguments.cpp: Makes local functions take and return vectors by value.
void passVectorsByValue(llvm::Module &module);

// SharedMemory.cpp: Gives each allocation its offset, and each kernel its size.
Error layOutSharedMemory(llvm::Module &module);

// Instructions.cpp: Repairs the loads of SPIR-V's builtin variables, after the clean-up.
void restoreBuiltinLoads(llvm::Module &module);

// Annotate.cpp: These two prepare kernels and globals for the SPIR-V writer.
void retypeKernelParameters(llvm::Module &module, bool makesSurfaces);
void annotateForSpirv(llvm::Module &module);

inline bool isVolatile(const llvm::GlobalVariable &variable) {
  return variable.hasAttribute("genx_volatile");
}

} // namespace kerf::sycl::esimd
