// The planner sees a program as a graph of numbered nodes. Each node has a weight, and lists the
// nodes that it needs in the same part.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace kerf {

using NodeId = uint32_t;
using Cost = int64_t;

struct Weight {
  /// The cost is LLVM's estimate of code size (TargetTransformInfo::TCK_CodeSize). Strategies are
  /// compared by it.
  Cost cost = 0;
  /// The number of instructions predicts compile time better than the cost does.
  int64_t instructions = 0;

  Weight &operator+=(const Weight &other) {
    cost += other.cost;
    instructions += other.instructions;
    return *this;
  }
  Weight &operator-=(const Weight &other) {
    cost -= other.cost;
    instructions -= other.instructions;
    return *this;
  }
};

struct Node {
  Weight weight;
  /// A part that has this node must have these nodes too.
  llvm::SmallVector<NodeId, 2> needs;
  /// A node that is not a function has no code, and only carries edges.
  bool isFunction = false;
  /// A kernel is always a root.
  bool isKernel = false;
  /// At least one part must have a required node.
  bool required = false;
  /// At most one part may have a pinned node.
  bool pinned = false;
};

using Graph = std::vector<Node>;

struct Index;

/// Returns a node for each symbol, which needs the symbols that it calls by name, or only those
/// that `follows` accepts.
Graph graphOfCalls(const Index &index, llvm::function_ref<bool(NodeId)> follows = nullptr);
/// Returns a node for each symbol, which needs all that it calls or takes the address of. The
/// extra nodes follow.
Graph graphOfUses(const Index &index, size_t extraNodes = 0);

/// The strongly connected components, numbered so that edges never lead to a lower number.
struct Components {
  std::vector<uint32_t> of;
  /// Lists all nodes, sorted by component.
  std::vector<NodeId> order;
  uint32_t count = 0;
};

Components findComponents(const Graph &graph);

/// Returns, in ascending order, the kernels and as few other nodes as it takes to reach every
/// required node.
std::vector<NodeId> findRoots(const Graph &graph, const Components &components);

/// Returns, for each node, whether it is marked or needs a marked node, however indirectly.
std::vector<bool> findReaching(const Graph &graph, const std::vector<bool> &marked);

constexpr uint32_t severalOwners = UINT32_MAX;

/// Maps each node that a set of roots reaches to the number of that set, or to `severalOwners`.
llvm::DenseMap<NodeId, uint32_t> findOwners(const Graph &graph,
                                            llvm::ArrayRef<std::vector<NodeId>> sets);

/// Finds closures one after another, each in time proportional to its own size.
class ClosureFinder {
public:
  explicit ClosureFinder(const Graph &graph) : graph(graph), stamps(graph.size()) {}

  /// Returns `roots` and every node that they need, in no particular order. The result is valid
  /// until the next call.
  llvm::ArrayRef<NodeId> find(llvm::ArrayRef<NodeId> roots);

private:
  const Graph &graph;
  std::vector<uint32_t> stamps;
  uint32_t stamp = 0;
  std::vector<NodeId> found;
};

} // namespace kerf
