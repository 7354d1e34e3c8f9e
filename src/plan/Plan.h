#pragma once

#include "plan/Search.h"

namespace kerf {

struct PlannedPart {
  /// This is the part's number among all the parts that were asked for, including empty ones.
  unsigned number = 0;
  /// The roots are in ascending order.
  std::vector<NodeId> roots;
  /// Lists the roots and every node that they need.
  std::vector<NodeId> nodes;
  Weight weight;
};

struct Plan {
  /// Empty parts are left out.
  std::vector<PlannedPart> parts;
  Weight module;
  /// In any plan for as many parts, the largest part costs at least this much.
  Cost lowerBound = 0;
  bool ranOutOfBudget = false;

  Cost largestCost() const;
  Scores scores() const;
};

/// Places each cluster where it adds the least, and then refines that.
Plan planGreedily(const Graph &graph, unsigned parts);

Plan planBySearch(const Graph &graph, unsigned parts, const SearchOptions &options);

/// Makes a plan whose largest part costs no more than that of `planBySearch(searchGraph, parts,
/// options)`. `searchGraph` must have the nodes of `graph`, and at least its edges and pins.
Plan planBest(const Graph &graph, const Graph &searchGraph, unsigned parts,
              const SearchOptions &options);

} // namespace kerf
