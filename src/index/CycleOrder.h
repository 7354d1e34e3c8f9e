#pragma once

#include "index/Layout.h"

namespace kerf {

/// Sets `PieceLayout::enteredFirst` where the back end would otherwise compile the functions of a
/// call cycle in another order than it does in the whole module.
void keepCycleOrder(Layout &layout, const Index &index);

} // namespace kerf
