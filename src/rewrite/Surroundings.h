#pragma once

#include "store/Cache.h"

namespace kerf {

/// What a rewrite works with. All of it outlives the graph.
struct Surroundings {
  const Settings &settings;
  Cache &cache;
  Journal journal;
};

} // namespace kerf
