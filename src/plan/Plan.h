#pragma once

#include "plan/Search.h"

namespace kerf {

struct PlannedPart {
  /// Its number among all the parts asked for, empty ones included.
  unsigned number = 0;
  /// Ascending.
  std::vector<NodeId> roots;
  /// The roots and all that they need.
  std::vector<NodeId> nodes;
  Weight weight;
};

struct Plan {
  /// None is empty.
  std::vector<PlannedPart> parts;
  Weight module;
  /// No plan for as many parts has a largest part that costs less.
  Cost lowerBound = 0;
  bool ranOutOfBudget = false;

  Cost largestCost() const;
  Scores scores() const;
};

Plan planBySearch(const Graph &graph, unsigned parts, const SearchOptions &options);

/// The largest part costs no more than that of `planBySearch(searchGraph, parts, options)`.
/// `searchGraph` has the nodes of `graph`, and at least its edges and pins.
Plan planBest(const Graph &graph, const Graph &searchGraph, unsigned parts,
              const SearchOptions &options);

} // namespace kerf
