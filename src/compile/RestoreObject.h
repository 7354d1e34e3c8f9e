#pragma once

#include "support/Error.h"
#include "text/Whereabouts.h"

namespace kerf {

/// Puts what `hideWhereabouts` has replaced back into a relocatable 64-bit little-endian ELF
/// object.
Error restoreObject(std::string &object, const HiddenWhereabouts &hidden);

} // namespace kerf
