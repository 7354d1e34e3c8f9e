#pragma once

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Returns "asan", "msan" or "tsan" if the module has that sanitizer's table of kernels, and
/// otherwise an empty string.
llvm::StringRef sanitizerOf(const llvm::Module &module);

/// Turns the sanitizer's table, an array that the link has appended to, into a device global that
/// the runtime can read.
void exposeSanitizerTable(llvm::Module &module);

} // namespace kerf::sycl
