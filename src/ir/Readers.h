#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// How many of `wanted` threads should each open `bitcode`; at least 1.
unsigned affordableReaders(llvm::StringRef bitcode, unsigned wanted);

} // namespace kerf
