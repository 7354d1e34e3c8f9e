#pragma once

#include "kerf/Options.h"
#include "plan/PartTies.h"

namespace kerf {

/// The planner's graph for linkable parts. A symbol's node has its number; the others follow.
struct CallGraph {
  static constexpr NodeId noNode = UINT32_MAX;

  Graph nodes;
  /// Needs every possible target of an indirect call, and is needed by the kernels that reach one.
  NodeId indirectTargets = noNode;
  /// By symbol: whether its own code has such a call.
  std::vector<bool> callsIndirectly;
  /// By group: the node that brings all its functions into a part, if it has any.
  std::vector<NodeId> holders;
};

/// With `Strategy::Search`, all that LLVM would not copy is pinned.
CallGraph buildCallGraph(const Index &index, llvm::ArrayRef<Weight> weights, const Ties &ties,
                         const Target &target, const LinkOptions &options, Strategy strategy);

/// Whether LLVM's AMDGPU splitter makes this local symbol external.
bool isExternalizedByLlvm(const Index &index, SymbolId id, const LinkOptions &options);

/// Whether a call through a pointer could arrive here.
bool isIndirectTarget(const Symbol &symbol);

} // namespace kerf
