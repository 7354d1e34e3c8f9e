#pragma once

#include <functional>
#include <string_view>

namespace kerf {

enum class Strategy {
  /// kerf's own algorithm, which counts shared code once in each part and then refines the result.
  /// Its largest part never costs more than that of `Search`.
  Best,
  /// The algorithm of LLVM's AMDGPU splitter, stopped early if it exceeds a fixed budget of work.
  Search,
};

struct SearchOptions {
  /// The search branches at most this many times before it turns greedy. The limit is 16.
  unsigned maxDepth = 8;
  /// A cluster is large if it costs more than this multiple of an even share of the module. With 0,
  /// no cluster is large.
  float largeThreshold = 2.0F;
  /// Past the depth limit, a large cluster joins the part that already has more than this fraction
  /// of its callees' cost.
  float mergeThreshold = 0.7F;
};

enum class DebugInfo {
  /// A piece keeps only the debug info that its code and variables refer to.
  Used,
  /// A piece keeps every compile unit whole.
  Full,
};

struct SplitOptions {
  /// The number of threads. 0 uses every core, up to a control group's CPU quota. The output does
  /// not depend on this number.
  unsigned threads = 0;
  DebugInfo debugInfo = DebugInfo::Used;
  Strategy strategy = Strategy::Best;
  SearchOptions search;
  /// If it is set, this function receives each warning, on the calling thread.
  std::function<void(std::string_view)> warn;
};

} // namespace kerf
