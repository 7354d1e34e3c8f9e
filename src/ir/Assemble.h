#pragma once

#include "support/Error.h"

namespace kerf {

/// Returns the bitcode of a module. Older LLVMs read that too if the module has only plain
/// metadata.
Expected<std::string> assembleMetadata(llvm::StringRef text);

} // namespace kerf
