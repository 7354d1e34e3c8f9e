#pragma once

#include "index/Graph.h"

namespace kerf {

using BlockId = uint32_t;

/// A cluster is a set of roots that must share a part, with everything that they need.
struct Cluster {
  /// The roots are in ascending order.
  std::vector<NodeId> roots;
  /// Lists the cluster's blocks that have functions and that other clusters need too.
  std::vector<BlockId> shared;
  /// This is the weight of the blocks that no other cluster needs.
  Weight own;
  Weight total;
  Cost costWithoutRoots = 0;
  uint32_t functions = 0;
  uint32_t functionsWithoutRoots = 0;
};

struct Clustering {
  /// The clusters are sorted with the heaviest first.
  std::vector<Cluster> clusters;
  /// Holds each block's weight. A block is a set of nodes that a part has either all or none of.
  std::vector<Weight> blocks;
  /// This weight counts every block once.
  Weight total;
  /// In any placement, the largest part costs at least this much.
  Cost lowerBound = 0;
};

Clustering formClusters(const Graph &graph, unsigned parts);

} // namespace kerf
