#pragma once

#include "split/Splitter.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Where a split has put one symbol.
struct Presence {
  /// The parts that have its definition or a copy.
  uint32_t parts = 0;
  /// The one that has its definition. Of images, the first.
  uint32_t home = 0;
};

/// By symbol.
std::vector<Presence> findPresence(const Index &index, const Split &split);

/// The report's "split", as docs/explain.md describes it. `requestedParts` is 0 for images.
llvm::json::Object describeSplit(const Input &input, const Split &split, llvm::StringRef mode,
                                 unsigned requestedParts);

} // namespace kerf
