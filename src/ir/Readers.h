#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Returns how many of `wanted` threads can afford to open `bitcode`. The result is at least 1.
unsigned affordableReaders(llvm::StringRef bitcode, unsigned wanted);

} // namespace kerf
