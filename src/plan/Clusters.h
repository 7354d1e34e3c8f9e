#pragma once

#include "index/Graph.h"

namespace kerf {

using BlockId = uint32_t;

/// Roots that must share a part, and all that they need.
struct Cluster {
  /// Ascending.
  std::vector<NodeId> roots;
  /// The blocks that other clusters need too.
  std::vector<BlockId> shared;
  /// Of the blocks that no other cluster needs.
  Weight own;
  Weight total;
  Cost costWithoutRoots = 0;
  uint32_t functions = 0;
  uint32_t functionsWithoutRoots = 0;
};

struct Clustering {
  /// Heaviest first.
  std::vector<Cluster> clusters;
  /// A block is a set of nodes that a part has either all or none of.
  std::vector<Weight> blocks;
  /// Of every node, once.
  Weight total;
  /// No placement has a largest part that costs less.
  Cost lowerBound = 0;
};

Clustering formClusters(const Graph &graph, unsigned parts);

} // namespace kerf
