#pragma once

#include "support/Version.h"

#include <string>

namespace kerf {

/// An object lists this among its producers, after the compiler.
inline std::string signature() { return "kerf " + std::string(version()); }

} // namespace kerf
