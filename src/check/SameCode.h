#pragma once

#include "check/Image.h"

namespace kerf {

struct Likeness {
  enum class Kind : uint8_t { Same, Unknown, Different };

  Kind kind = Kind::Same;
  /// This is the first image's name for a thing that differs. It is empty if that has none.
  llvm::StringRef culprit;

  /// Keeps whichever is further from being the same.
  void add(const Likeness &other) {
    if (other.kind > kind)
      *this = other;
  }
};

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
