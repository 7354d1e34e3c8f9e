#pragma once

#include "link/LinkInputs.h"

namespace kerf {

/// Reads and verifies the link's bitcode before lld does. lld trusts what it reads, so on a damaged
/// file it may crash, hang or exhaust memory, and it would not say on which. `cache` remembers the
/// files that are sound.
Error checkBitcode(const LinkInputs &inputs, const CompileOptions &options, Cache &cache);

} // namespace kerf
