#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl::esimd {

bool isInvokeSimd(const llvm::Function &function);

/// Binds each call of invoke_simd to its target, where the target can be determined.
void rewriteInvokeSimd(llvm::Module &module);

} // namespace kerf::sycl::esimd
