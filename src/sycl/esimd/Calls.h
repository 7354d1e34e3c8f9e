// The stages of ESIMD lowering share these questions about calls and types.

#pragma once

#include "support/Error.h"

#include "llvm/IR/Function.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/Module.h"

namespace kerf::sycl::esimd {

constexpr unsigned globalAddressSpace = 1, localAddressSpace = 3, genericAddressSpace = 4;

/// Returns `NAME` if the function is `__esimd_NAME`, and otherwise an empty string.
llvm::StringRef builtinName(const llvm::Function &function);

/// Returns the direct calls in a function or a module, in order.
llvm::SmallVector<llvm::CallInst *> callsIn(llvm::Function &function);
llvm::SmallVector<llvm::CallInst *> callsIn(llvm::Module &module);

/// Returns the calls that have `function` as their callee.
llvm::SmallVector<llvm::CallBase *> callsTo(llvm::Function &function);

bool hasIndirectCall(llvm::Function &function);

/// Returns the kernels that the module defines, in order.
llvm::SmallVector<llvm::Function *> kernelsOf(llvm::Module &module);

/// ESIMD code runs in sub-groups of one.
void requireOneLane(llvm::Function &function);

/// Makes the error "in kernel 'NAME': CAUSE", for a kernel that reaches `function`. If no kernel
/// does, the error names the function itself.
Error errorIn(llvm::Function &function, const llvm::Twine &cause);

/// Returns the vector that `type` is, or that it wraps in structs of one member. Otherwise returns
/// null.
llvm::FixedVectorType *wrappedVector(llvm::Type *type);

/// Makes a function of another type in the place of `old`, with its name, attributes, metadata and
/// body. The body still uses `old`'s arguments, so the caller must replace those and erase `old`.
llvm::Function &moveToNewSignature(llvm::Function &old, llvm::FunctionType *type,
                                   llvm::AttributeList attributes);

} // namespace kerf::sycl::esimd
