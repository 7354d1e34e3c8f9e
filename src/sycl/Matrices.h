#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Returns whether `rewriteMatrixCode` may have work to do. The functions' bodies need not be
/// loaded.
bool hasMatrixCode(const llvm::Module &module);

/// Brings the uses of `joint_matrix` to the forms that SPIR-V can express.
void rewriteMatrixCode(llvm::Module &module);

} // namespace kerf::sycl
