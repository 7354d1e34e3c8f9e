#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Returns the number of this release, such as "0.1.0".
llvm::StringRef version();

} // namespace kerf
