#pragma once

#include "ir/Layout.h"

namespace kerf {

/// Sets `PartLayout::enteredFirst` where the back end would otherwise compile the functions of a
/// call cycle in another order than it does in the whole module.
void keepCycleOrder(Layout &layout, const Index &index);

} // namespace kerf
