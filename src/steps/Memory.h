#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace kerf {

/// The bytes that new processes can use before the machine swaps, or one of this process's control
/// groups reaches its limit. `root` is the folder that has proc/ and sys/.
uint64_t availableMemory(llvm::StringRef root = "");

} // namespace kerf
