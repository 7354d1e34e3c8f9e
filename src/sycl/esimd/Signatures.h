#pragma once

#include "llvm/IR/Function.h"

namespace kerf::sycl::esimd {

/// A function of another type in the place of `old`, with its name, attributes, metadata and body.
/// That body still uses `old`'s arguments, and the caller erases `old`.
llvm::Function &moveToNewSignature(llvm::Function &old, llvm::FunctionType *type,
                                   llvm::AttributeList attributes);

} // namespace kerf::sycl::esimd
