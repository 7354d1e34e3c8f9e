#pragma once

#include "sycl/esimd/BuiltinTable.h"
#include "sycl/esimd/Calls.h"

#include "llvm/IR/IRBuilder.h"

namespace kerf::sycl::esimd {

/// Replaces a call to `__esimd_*` with an intrinsic or with plain IR. Calls that lay out shared
/// local memory, and `vload` and `vstore`, are left to their own stages.
Error lowerBuiltin(llvm::CallInst &call);

/// Calls `llvm.genx.NAME`, which stock LLVM does not know, declaring it if need be.
llvm::CallInst *callGenX(llvm::IRBuilder<> &builder, const llvm::Twine &name, llvm::Type *result,
                         llvm::ArrayRef<llvm::Value *> operands, Effect effect);

/// Returns the suffix, such as ".v16f32", of an intrinsic that is overloaded on `type`.
std::string overloadSuffix(llvm::Type *type);

} // namespace kerf::sycl::esimd
