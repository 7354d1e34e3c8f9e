#pragma once

#include "index/Layout.h"
#include "plan/PartTies.h"

namespace kerf {

/// Fills in the names and linkages that `layout` changes. `crosses` tells, by symbol, whether a
/// part other than its home declares it.
void promote(Layout &layout, const std::vector<bool> &crosses, const NativeProgram &program,
             const Target &target, const Ties &ties, const LinkOptions &options);

} // namespace kerf
