#pragma once

#include "support/Error.h"

#include <string>

namespace kerf {

/// Pieces that are joined as IR each have a local copy of the literals that they use. This makes
/// the copies of each one a single constant again, since a program may compare their addresses.
Expected<std::string> mergeCopiedLiterals(llvm::StringRef joined);

} // namespace kerf
