#pragma once

#include "settings/Settings.h"
#include "store/Cache.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// Completes a toolchain that has only its lld, and perhaps its clang and the link's options, and
/// identifies it. It is yet to be probed. An error says why it cannot be served.
Expected<Toolchain> findLinkToolchain(Toolchain toolchain, const Settings &settings, Cache &cache);

} // namespace kerf
