#pragma once

#include "check/Image.h"

namespace kerf {

enum class Likeness : uint8_t { Same, Unknown, Different };

/// Compares things of two images, with all that they refer to.
class CodeComparer {
public:
  CodeComparer(Image &first, Image &second) : first(first), second(second) {}

  Likeness compare(uint64_t inFirst, uint64_t inSecond);
  /// Compares what an indirect call can reach although no kernel refers to it.
  Likeness compareExportedTables();

private:
  using Pair = std::pair<uint64_t, uint64_t>;

  Image &first, &second;
  /// The items that start at these addresses are known to be the same.
  std::set<Pair> same;
  std::optional<Likeness> tables;
};

} // namespace kerf
