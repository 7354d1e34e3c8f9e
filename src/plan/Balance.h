#pragma once

#include "plan/Placement.h"

namespace kerf {

/// Places each cluster, heaviest first, in the part that ends up lightest with it.
void placeGreedily(const Clustering &clustering, Placement &placement);

/// Improves a complete placement. No part is emptied, and the largest never costs more.
void refine(const Clustering &clustering, Placement &placement);

} // namespace kerf
