// The stages of `lower`, in its order, each after the name of its file.

#pragma once

#include "sycl/esimd/Calls.h"

namespace kerf::sycl::esimd {

// SharedMemory.cpp: before anything is inlined.
Error checkSlmInit(llvm::Module &module);

// Inlining.cpp
void markForInlining(llvm::Module &module, bool honoursNoInline);

// Globals.cpp
void unwrapVectorGlobals(llvm::Module &module);

// Barriers.cpp
Error allocateNamedBarriers(llvm::Module &module);

// Instructions.cpp: everything but the accesses that `settleVectorAccesses` decides.
Error rewriteInstructions(llvm::Module &module);

// Globals.cpp: turns `vload` and `vstore` into plain accesses. Until `addressesAreKnown`, those
// that could be of a volatile global stay; after, those that are become intrinsics.
Error settleVectorAccesses(llvm::Module &module, bool addressesAreKnown);

// VectorArguments.cpp
void passVectorsByValue(llvm::Module &module);

// SharedMemory.cpp
Error layOutSharedMemory(llvm::Module &module);

// Instructions.cpp: after the clean-up.
void restoreBuiltinLoads(llvm::Module &module);

// Annotate.cpp
void retypeKernelParameters(llvm::Module &module, bool makesSurfaces);
void annotateForSpirv(llvm::Module &module);

inline bool isVolatile(const llvm::GlobalVariable &variable) {
  return variable.hasAttribute("genx_volatile");
}

} // namespace kerf::sycl::esimd
