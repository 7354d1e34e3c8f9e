#pragma once

#include "store/History.h"

namespace kerf {

/// What a rewrite works with. All of it outlives the graph.
struct Surroundings {
  const Settings &settings;
  Cache &cache;
  Journal journal;
  History &history;
};

} // namespace kerf
