#pragma once

#include "cache/Cache.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// Completes a toolchain that has only its lld, and perhaps its clang and the link's options, and
/// probes it. `codegen` must have the triple of the inputs. An error says why it cannot be served.
Expected<Toolchain> findLinkToolchain(Toolchain toolchain, const CodegenOptions &codegen,
                                      Cache &cache);

} // namespace kerf
