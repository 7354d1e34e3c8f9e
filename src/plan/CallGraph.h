#pragma once

#include "index/Graph.h"
#include "index/Layout.h"
#include "kerf/Options.h"
#include "plan/PartTies.h"
#include "target/Target.h"

namespace kerf {

/// The planner's graph for linkable parts. A symbol's node has its number; the others follow.
struct CallGraph {
  static constexpr NodeId noNode = UINT32_MAX;

  Graph nodes;
  /// This node needs every possible target of an indirect call, and is needed by the kernels that
  /// reach one.
  NodeId indirectTargets = noNode;
  /// This tells for each symbol whether its own code has an indirect call.
  std::vector<bool> callsIndirectly;
  /// For each set of tied symbols, this is the node that brings all its functions into a part.
  std::vector<NodeId> holders;
};

/// With `Strategy::Search`, all that LLVM would not copy is pinned.
CallGraph buildCallGraph(const Index &index, llvm::ArrayRef<Weight> weights, const PartTies &ties,
                         const Target &target, const LinkOptions &options, Strategy strategy);

/// Whether LLVM's AMDGPU splitter makes this local symbol external.
bool isExternalizedByLlvm(const Index &index, SymbolId id, const LinkOptions &options);

/// Sets `Member::escapes` on the functions that are local to `part`, and that the back end would
/// otherwise drop or compile differently there than in the whole module.
void markEscapes(PieceLayout &part, const Layout &layout, const Index &index, const Target &target);

} // namespace kerf
