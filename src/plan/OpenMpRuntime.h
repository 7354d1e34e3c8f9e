// An OpenMP program is linked with a runtime, which the optimizer then fits to each kernel. Its
// state is in LDS or in exported variables, and it calls through pointers only what clang has
// outlined from the kernel at hand. So each group can have a copy of its code.

#pragma once

#include "index/Graph.h"
#include "index/Index.h"

namespace kerf {

inline bool isOpenMp(const Index &index) { return index.moduleFlags.contains("openmp"); }

/// Returns the functions that the optimizer adds calls to. Without them it leaves a kernel in
/// generic mode, and says nothing.
Symbols findRuntimeHelpers(const Index &index);

/// Tells for each symbol whether the program reaches it other than through the runtime.
std::vector<bool> findUsersOwn(const Index &index);

/// Returns who refers to whom, with nothing beyond the runtime's entry points.
Graph graphUpToRuntime(const Index &index);

/// Returns the kernels whose code depends on which others are optimized with them. The rest are
/// plain parallel loops: all that they call of the runtime dissolves in any module, and they share
/// no other function, whose inlining would depend on the number of its calls.
Symbols findEntangledKernels(const Index &index);

/// Returns whether clang has made the function in order to hand it to the runtime.
bool isOutlined(const Symbol &function);

} // namespace kerf
