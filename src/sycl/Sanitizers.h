#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// "asan", "msan" or "tsan" if the module has that sanitizer's table of kernels; else empty.
llvm::StringRef sanitizerOf(const llvm::Module &module);

/// Turns that table, an array that the link has appended to, into a device global that the runtime
/// can read.
void exposeSanitizerTable(llvm::Module &module);

} // namespace kerf::sycl
