#pragma once

#include "kerf/Options.h"
#include "plan/Placement.h"

#include <compare>

namespace kerf {

constexpr unsigned maxSearchDepth = 16;

/// Fractions of the module's cost, rounded up to two decimals. Lower is better, in this order.
struct Scores {
  /// The largest part.
  double bottleneck = 0;
  /// All parts together.
  double codeSize = 0;

  static Scores of(Cost largest, Cost sum, Cost module);
  auto operator<=>(const Scores &) const = default;
};

struct SearchResult {
  Assignment assignment;
  /// The search stopped early, and LLVM's might have found another answer.
  bool ranOutOfBudget = false;
};

SearchResult search(const Clustering &clustering, unsigned parts, const SearchOptions &options);

} // namespace kerf
