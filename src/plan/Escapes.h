#pragma once

#include "index/Layout.h"
#include "target/Target.h"

namespace kerf {

/// Sets `Member::escapes` on the functions that are local to `part`, and that the back end would
/// otherwise drop or compile differently there than in the whole module.
void markEscapes(PieceLayout &part, const Layout &layout, const Index &index, const Target &target);

} // namespace kerf
