// What the stages of ESIMD lowering need to know about calls and types.

#pragma once

#include "support/Error.h"

#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace kerf::sycl::esimd {

/// `NAME` of `__esimd_NAME`; else empty.
llvm::StringRef builtinName(const llvm::Function &function);

/// The direct calls in a function, or in a module, in order.
llvm::SmallVector<llvm::CallInst *> callsIn(llvm::Function &function);
llvm::SmallVector<llvm::CallInst *> callsIn(llvm::Module &module);

/// The calls that have `function` as their callee.
llvm::SmallVector<llvm::CallBase *> callsTo(llvm::Function &function);

/// "in kernel 'NAME': CAUSE", for a kernel that reaches `function`, or else for that itself.
Error errorIn(llvm::Function &function, const llvm::Twine &cause);

/// The vector that `type` is, or that it wraps in structs of one member; else null.
llvm::FixedVectorType *wrappedVector(llvm::Type *type);

} // namespace kerf::sycl::esimd
