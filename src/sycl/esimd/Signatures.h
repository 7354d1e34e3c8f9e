#pragma once

#include "llvm/IR/Function.h"

namespace kerf::sycl::esimd {

/// Makes a function of another type in the place of `old`, with its name, attributes, metadata and
/// body. The body still uses `old`'s arguments, so the caller must replace those and erase `old`.
llvm::Function &moveToNewSignature(llvm::Function &old, llvm::FunctionType *type,
                                   llvm::AttributeList attributes);

} // namespace kerf::sycl::esimd
