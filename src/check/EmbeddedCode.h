#pragma once

#include "support/Error.h"

#include <string>
#include <vector>

namespace kerf {

/// Returns the AMDGPU code objects and the cubins in a file, in their order. The file may be one
/// itself, or a bundle, a host's object or bitcode, or a program. Bundles may be compressed.
Expected<std::vector<std::string>> findCodeObjects(llvm::StringRef file);

} // namespace kerf
