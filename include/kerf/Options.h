#pragma once

#include <functional>
#include <string_view>

namespace kerf {

enum class Strategy {
  /// Counts shared code, then refines. Its largest part never costs more than that of `Search`.
  Best,
  /// The algorithm of LLVM's AMDGPU splitter, within a budget.
  Search,
};

struct SearchOptions {
  /// How often the search may branch before it turns greedy. At most 16.
  unsigned maxDepth = 8;
  /// A cluster is large above this multiple of an even share of the module. 0 makes none large.
  float largeThreshold = 2.0F;
  /// A large cluster joins the part that already has more than this fraction of its callees' cost.
  float mergeThreshold = 0.7F;
};

enum class DebugInfo {
  /// What the part's code and variables refer to.
  Used,
  /// Every compile unit, whole.
  Full,
};

struct SplitOptions {
  /// 0 uses every core, up to a control group's CPU quota. The parts are the same at any count.
  unsigned threads = 0;
  DebugInfo debugInfo = DebugInfo::Used;
  Strategy strategy = Strategy::Best;
  SearchOptions search;
  /// Receives each warning, on the calling thread. May be empty.
  std::function<void(std::string_view)> warn;
};

} // namespace kerf
