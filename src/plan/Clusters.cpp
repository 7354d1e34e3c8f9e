// This file turns a graph into the clusters that strategies place.
//
// Strategies look at a cluster's closure many times, so closures are made small first. A cycle
// becomes one block, and a node joins the block of its callers when they are all in one:
//
//   k0 -> a -> b -> d      blocks: {k0 a b} {k1 c} {d e}
//   k1 -> c ------> d -> e
//
// Then roots that reach the same pinned node are joined into a cluster. Both steps are linear. The
// closures can still add up to roots x blocks, so past a budget neighbouring roots are bundled.

#include "plan/Clusters.h"

#include "llvm/ADT/IntEqClasses.h"

#include <algorithm>
#include <optional>
#include <tuple>

using namespace llvm;

namespace kerf {
namespace {

/// Roots are bundled if the clusters' closures add up to more than this many blocks.
constexpr size_t closureBudget = 1 << 23;

struct BlockGraph {
  /// This graph has a node for each block, and its edges lead to higher numbers.
  Graph blocks;
  std::vector<BlockId> blockOf;
  std::vector<uint32_t> functions;
};

using RootGroups = std::vector<std::vector<NodeId>>;

BlockGraph contract(const Graph &graph, const Components &components, ArrayRef<NodeId> roots) {
  constexpr BlockId unreached = UINT32_MAX, several = UINT32_MAX - 1;

  // Until the loop reaches a component, its entry holds the block that its callers are in.
  std::vector<BlockId> componentBlock(components.count, unreached);
  for (NodeId root : roots)
    componentBlock[components.of[root]] = several;

  BlockGraph result;
  result.blockOf.assign(graph.size(), unreached);
  for (NodeId node : components.order) {
    BlockId &block = componentBlock[components.of[node]];
    if (block == unreached)
      continue;
    if (block == several) {
      block = result.blocks.size();
      result.blocks.emplace_back();
      result.functions.push_back(0);
    }
    result.blockOf[node] = block;
    result.blocks[block].weight += graph[node].weight;
    result.blocks[block].pinned |= graph[node].pinned;
    result.functions[block] += graph[node].isFunction;
    for (NodeId next : graph[node].needs) {
      BlockId &callers = componentBlock[components.of[next]];
      callers = callers == unreached || callers == block ? block : several;
    }
  }

  for (auto [node, block] : enumerate(result.blockOf))
    if (block != unreached)
      for (NodeId next : graph[node].needs)
        if (result.blockOf[next] != block)
          result.blocks[block].needs.push_back(result.blockOf[next]);
  for (Node &block : result.blocks) {
    llvm::sort(block.needs);
    block.needs.erase(llvm::unique(block.needs), block.needs.end());
  }
  return result;
}

/// Joins the roots that reach the same pinned node into sets, sorted by each set's last root.
RootGroups joinRoots(const BlockGraph &graph, ArrayRef<NodeId> roots) {
  IntEqClasses joined(graph.blocks.size());
  std::vector<bool> reachesPinned(graph.blocks.size());
  for (BlockId block = graph.blocks.size(); block--;) {
    reachesPinned[block] = graph.blocks[block].pinned;
    for (BlockId next : graph.blocks[block].needs) {
      if (reachesPinned[next]) {
        reachesPinned[block] = true;
        joined.join(block, next);
      }
    }
  }
  joined.compress();

  RootGroups groups(joined.getNumClasses());
  for (NodeId root : roots)
    groups[joined[graph.blockOf[root]]].push_back(root);
  std::erase_if(groups, [](const auto &group) { return group.empty(); });
  std::ranges::sort(groups, {}, [](const auto &group) { return group.back(); });
  return groups;
}

RootGroups bundle(const RootGroups &groups, size_t count) {
  RootGroups bundles(count);
  for (auto [index, group] : enumerate(groups))
    append_range(bundles[index * count / groups.size()], group);
  for (std::vector<NodeId> &roots : bundles)
    llvm::sort(roots);
  return bundles;
}

/// Makes a cluster of each set of roots, with its whole closure in `shared`. Returns nothing if the
/// closures add up to more than `budget`.
std::optional<std::vector<Cluster>> findClosures(const BlockGraph &graph, const RootGroups &groups,
                                                 size_t budget) {
  std::vector<Cluster> clusters;
  ClosureFinder finder(graph.blocks);
  size_t work = 0;
  for (const std::vector<NodeId> &roots : groups) {
    SmallVector<BlockId> starts;
    for (NodeId root : roots)
      starts.push_back(graph.blockOf[root]);
    Cluster &cluster = clusters.emplace_back();
    cluster.roots = roots;
    cluster.shared = finder.find(starts);
    work += cluster.shared.size();
    if (work > budget)
      return std::nullopt;
  }
  return clusters;
}

void weigh(std::vector<Cluster> &clusters, const Graph &nodes, const BlockGraph &graph) {
  std::vector<uint32_t> users(graph.blocks.size());
  for (const Cluster &cluster : clusters)
    for (BlockId block : cluster.shared)
      ++users[block];

  for (Cluster &cluster : clusters) {
    for (BlockId block : cluster.shared) {
      cluster.total += graph.blocks[block].weight;
      cluster.functions += graph.functions[block];
      if (users[block] == 1)
        cluster.own += graph.blocks[block].weight;
    }
    std::erase_if(cluster.shared,
                  [&](BlockId block) { return users[block] == 1 || !graph.functions[block]; });
    cluster.costWithoutRoots = cluster.total.cost;
    cluster.functionsWithoutRoots = cluster.functions;
    for (NodeId root : cluster.roots) {
      cluster.costWithoutRoots -= nodes[root].weight.cost;
      cluster.functionsWithoutRoots -= nodes[root].isFunction;
    }
  }
}

} // namespace

Clustering formClusters(const Graph &graph, unsigned parts) {
  Components components = findComponents(graph);
  std::vector<NodeId> roots = findRoots(graph, components);
  BlockGraph blocks = contract(graph, components, roots);
  RootGroups groups = joinRoots(blocks, roots);

  Clustering result;
  std::optional<std::vector<Cluster>> exact = findClosures(blocks, groups, closureBudget);
  if (exact) {
    result.clusters = std::move(*exact);
  } else {
    size_t count = std::max(closureBudget / blocks.blocks.size(), size_t{4} * parts);
    groups = bundle(groups, std::min(count, groups.size()));
    result.clusters = findClosures(blocks, groups, SIZE_MAX).value_or(std::vector<Cluster>());
  }
  weigh(result.clusters, graph, blocks);
  std::ranges::stable_sort(result.clusters, std::greater(), [](const Cluster &cluster) {
    return std::tuple(cluster.total.cost, cluster.costWithoutRoots, cluster.functionsWithoutRoots,
                      cluster.functions);
  });

  for (const Node &block : blocks.blocks) {
    result.blocks.push_back(block.weight);
    result.total += block.weight;
  }
  result.lowerBound = (result.total.cost + parts - 1) / parts;
  if (exact && !result.clusters.empty())
    result.lowerBound = std::max(result.lowerBound, result.clusters.front().total.cost);
  return result;
}

} // namespace kerf
