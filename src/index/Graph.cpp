#include "index/Graph.h"

#include "index/Index.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

Graph graphOfCalls(const Index &index, function_ref<bool(NodeId)> follows) {
  Graph graph(index.symbols.size());
  for (SymbolId id : index.ids())
    for (SymbolId callee : index[id].calls)
      if (!follows || follows(callee))
        graph[id].needs.push_back(callee);
  return graph;
}

Graph graphOfUses(const Index &index, size_t extraNodes) {
  Graph graph = graphOfCalls(index);
  graph.resize(graph.size() + extraNodes);
  for (SymbolId id : index.ids())
    append_range(graph[id].needs, index[id].addresses);
  return graph;
}

// This is Tarjan's algorithm. It keeps its own stack, because a call chain can be too deep for a
// thread's.
Components findComponents(const Graph &graph) {
  constexpr uint32_t finished = UINT32_MAX;
  struct Frame {
    NodeId node;
    uint32_t nextEdge, depth;
  };

  Components components;
  components.of.resize(graph.size());
  std::vector<uint32_t> lowest(graph.size(), 0);
  std::vector<NodeId> open;
  std::vector<Frame> path;
  auto enter = [&](NodeId node) {
    open.push_back(node);
    lowest[node] = open.size();
    path.push_back({node, 0, lowest[node]});
  };

  for (NodeId start = 0; start < graph.size(); ++start) {
    if (!lowest[start])
      enter(start);
    while (!path.empty()) {
      Frame &frame = path.back();
      if (ArrayRef<NodeId> needs = graph[frame.node].needs; frame.nextEdge < needs.size()) {
        NodeId next = needs[frame.nextEdge];
        if (!lowest[next]) {
          enter(next);
        } else {
          lowest[frame.node] = std::min(lowest[frame.node], lowest[next]);
          ++frame.nextEdge;
        }
        continue;
      }
      if (lowest[frame.node] == frame.depth) {
        for (; open.size() >= frame.depth; open.pop_back()) {
          lowest[open.back()] = finished;
          components.of[open.back()] = components.count;
          components.order.push_back(open.back());
        }
        ++components.count;
      }
      path.pop_back();
    }
  }

  // The algorithm finishes callees first, so the order is reversed to put callers first.
  std::ranges::reverse(components.order);
  for (uint32_t &component : components.of)
    component = components.count - 1 - component;
  return components;
}

std::vector<NodeId> findRoots(const Graph &graph, const Components &components) {
  std::vector<NodeId> roots, work;
  std::vector<bool> reached(graph.size());
  auto addRoot = [&](NodeId root) {
    roots.push_back(root);
    for (work = {root}; !work.empty();) {
      NodeId node = work.back();
      work.pop_back();
      if (!reached[node])
        append_range(work, graph[node].needs);
      reached[node] = true;
    }
  };

  for (NodeId node = 0; node < graph.size(); ++node)
    if (graph[node].isKernel)
      addRoot(node);
  // Callers come first, so this loop takes the nodes that have no caller, and one member of each
  // uncalled cycle.
  for (NodeId node : components.order)
    if (graph[node].required && !reached[node])
      addRoot(node);
  std::ranges::sort(roots);
  return roots;
}

std::vector<bool> findReaching(const Graph &graph, const std::vector<bool> &marked) {
  Components components = findComponents(graph);
  std::vector<bool> byComponent(components.count);
  auto reaches = [&](NodeId node) -> bool { return byComponent[components.of[node]]; };
  for (NodeId node : reverse(components.order))
    if (marked[node] || any_of(graph[node].needs, reaches))
      byComponent[components.of[node]] = true;

  std::vector<bool> byNode(graph.size());
  for (NodeId node = 0; node < graph.size(); ++node)
    byNode[node] = reaches(node);
  return byNode;
}

// A node is entered at most twice: for its first set, and for its second.
DenseMap<NodeId, uint32_t> findOwners(const Graph &graph, ArrayRef<std::vector<NodeId>> sets) {
  DenseMap<NodeId, uint32_t> owners;
  for (auto [number, roots] : enumerate(sets)) {
    for (std::vector<NodeId> work = roots; !work.empty();) {
      NodeId node = work.back();
      work.pop_back();
      auto [owner, isNew] = owners.try_emplace(node, number);
      if (isNew ||
          (owner->second != number && std::exchange(owner->second, severalOwners) != severalOwners))
        append_range(work, graph[node].needs);
    }
  }
  return owners;
}

ArrayRef<NodeId> ClosureFinder::find(ArrayRef<NodeId> roots) {
  ++stamp;
  found.clear();
  auto add = [&](ArrayRef<NodeId> nodes) {
    for (NodeId node : nodes)
      if (std::exchange(stamps[node], stamp) != stamp)
        found.push_back(node);
  };
  add(roots);
  for (size_t next = 0; next < found.size();)
    add(graph[found[next++]].needs);
  return found;
}

} // namespace kerf
