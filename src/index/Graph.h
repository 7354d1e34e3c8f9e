// The planner's view of a program: numbered nodes, their weights, and what each needs beside it.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace kerf {

using NodeId = uint32_t;
using Cost = int64_t;

struct Weight {
  /// LLVM's estimate of code size. Strategies are compared by it.
  Cost cost = 0;
  /// The better predictor of compile time.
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
  /// A part that has this node has these too.
  llvm::SmallVector<NodeId, 2> needs;
  /// Other nodes have no code, and only carry edges.
  bool isFunction = false;
  /// Always a root.
  bool isKernel = false;
  /// Some part must have it.
  bool required = false;
  /// At most one part may have it.
  bool pinned = false;
};

using Graph = std::vector<Node>;

/// The strongly connected components, numbered so that edges never lead to a lower number.
struct Components {
  std::vector<uint32_t> of;
  /// The nodes, sorted by component.
  std::vector<NodeId> order;
  uint32_t count = 0;
};

Components findComponents(const Graph &graph);

/// The kernels, and as few other nodes as it takes to reach every required node. Ascending.
std::vector<NodeId> findRoots(const Graph &graph, const Components &components);

/// By node: whether it is marked, or needs one that is, however indirectly.
std::vector<bool> findReaching(const Graph &graph, const std::vector<bool> &marked);

/// Finds closures one after another, each in time proportional to its own size.
class ClosureFinder {
public:
  explicit ClosureFinder(const Graph &graph) : graph(graph), stamps(graph.size()) {}

  /// `roots` and all that they need, in no particular order. Valid until the next call.
  llvm::ArrayRef<NodeId> find(llvm::ArrayRef<NodeId> roots);

private:
  const Graph &graph;
  std::vector<uint32_t> stamps;
  uint32_t stamp = 0;
  std::vector<NodeId> found;
};

} // namespace kerf
