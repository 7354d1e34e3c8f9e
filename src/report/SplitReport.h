#pragma once

#include "split/Splitter.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Says where a split has put one symbol.
struct Presence {
  /// This counts the parts that have the symbol's definition or a copy.
  uint32_t parts = 0;
  /// The home is the part that has the definition, or the first image that has it.
  uint32_t home = 0;
};

/// The result is indexed by symbol.
std::vector<Presence> findPresence(const Index &index, const Split &split);

/// Returns the report's "split", as docs/reference.md describes it. `requestedParts` is 0 for
/// images.
llvm::json::Object describeSplit(const Input &input, const Split &split, llvm::StringRef mode,
                                 unsigned requestedParts);

} // namespace kerf
