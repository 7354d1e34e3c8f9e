#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Returns how many of `wanted` threads can afford to open `bitcode`. The result is at least 1.
unsigned affordableReaders(llvm::StringRef bitcode, unsigned wanted);

/// Returns how much of `bitcode` is variables' initializers, without reading them. The result is 0
/// for damaged bitcode.
uint64_t initializerBytes(llvm::StringRef bitcode);

} // namespace kerf
