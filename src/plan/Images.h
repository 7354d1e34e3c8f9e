#pragma once

#include "index/Layout.h"
#include "plan/Plan.h"
#include "target/Target.h"

namespace kerf {

struct ImageGraph {
  /// A symbol's node has its number, and needs all that an image must have beside it.
  Graph nodes;
  /// Every image has these nodes.
  std::vector<NodeId> common;
};

ImageGraph buildImageGraph(const Index &index, llvm::ArrayRef<Weight> weights,
                           const Target &target);

/// Plans an image for each list of roots.
Plan planImages(const ImageGraph &graph, llvm::ArrayRef<std::vector<SymbolId>> roots);

/// Each image defines every symbol of its part of `plan` that the input defines.
Layout layOutImages(const Index &index, const Target &target, const Plan &plan);

} // namespace kerf
