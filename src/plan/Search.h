#pragma once

#include "kerf/Options.h"
#include "plan/Placement.h"

#include <compare>

namespace kerf {

constexpr unsigned maxSearchDepth = 16;

/// Scores are fractions of the module's cost, rounded up to two decimals. Lower is better, and the
/// bottleneck is compared first.
struct Scores {
  /// This score is the cost of the largest part.
  double bottleneck = 0;
  /// This score is the cost of all parts together.
  double codeSize = 0;

  static Scores of(Cost largest, Cost sum, Cost module);
  auto operator<=>(const Scores &) const = default;
};

struct SearchResult {
  Assignment assignment;
  /// The search stopped early, so LLVM's splitter might have found another answer.
  bool ranOutOfBudget = false;
};

SearchResult search(const Clustering &clustering, unsigned parts, const SearchOptions &options);

} // namespace kerf
