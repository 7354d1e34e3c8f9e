#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Whether `rewriteMatrixCode` may have work to do. The module need not have its bodies.
bool hasMatrixCode(const llvm::Module &module);

/// Brings the uses of `joint_matrix` to the forms that SPIR-V can express.
void rewriteMatrixCode(llvm::Module &module);

} // namespace kerf::sycl
