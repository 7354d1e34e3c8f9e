#include "plan/Plan.h"

#include "plan/Balance.h"

#include <algorithm>
#include <map>

using namespace llvm;

namespace kerf {

Cost Plan::largestCost() const {
  Cost largest = 0;
  for (const PlannedPart &part : parts)
    largest = std::max(largest, part.weight.cost);
  return largest;
}

Scores Plan::scores() const {
  Cost sum = 0;
  for (const PlannedPart &part : parts)
    sum += part.weight.cost;
  return Scores::of(largestCost(), sum, module.cost);
}

static Plan makePlan(const Graph &graph, const Clustering &clustering,
                     const Assignment &assignment) {
  std::map<unsigned, std::vector<NodeId>> rootsByPart;
  for (auto [cluster, part] : zip_equal(clustering.clusters, assignment))
    append_range(rootsByPart[part], cluster.roots);

  Plan plan{.module = clustering.total, .lowerBound = clustering.lowerBound};
  ClosureFinder closures(graph);
  for (auto &[number, roots] : rootsByPart) {
    llvm::sort(roots);
    std::vector<NodeId> nodes = closures.find(roots);
    Weight weight;
    for (NodeId node : nodes)
      weight += graph[node].weight;
    plan.parts.push_back({number, std::move(roots), std::move(nodes), weight});
  }
  return plan;
}

static Plan runSearch(const Graph &graph, const Clustering &clustering, unsigned parts,
                      const SearchOptions &options) {
  SearchResult result = search(clustering, parts, options);
  Plan plan = makePlan(graph, clustering, result.assignment);
  plan.ranOutOfBudget = result.ranOutOfBudget;
  return plan;
}

Plan planBySearch(const Graph &graph, unsigned parts, const SearchOptions &options) {
  return runSearch(graph, formClusters(graph, parts), parts, options);
}

/// Puts each cluster in a part of `rival` that has the cluster's roots, and therefore all its
/// nodes.
static void imitate(const Plan &rival, const Graph &graph, const Clustering &clustering,
                    Placement &placement) {
  std::vector<uint32_t> partOf(graph.size());
  for (auto [index, part] : enumerate(rival.parts))
    for (NodeId node : part.nodes)
      partOf[node] = index;
  for (auto [index, cluster] : enumerate(clustering.clusters))
    placement.add(index, partOf[cluster.roots.front()] % placement.parts());
}

static Plan planGreedily(const Graph &graph, const Clustering &clustering, unsigned parts) {
  if (clustering.clusters.empty())
    return {};
  Placement placement(clustering, std::min<size_t>(parts, clustering.clusters.size()));
  placeGreedily(clustering, placement);
  if (placement.parts() < clustering.clusters.size())
    refine(clustering, placement);
  return makePlan(graph, clustering, placement.assignment());
}

Plan planGreedily(const Graph &graph, unsigned parts) {
  return planGreedily(graph, formClusters(graph, parts), parts);
}

Plan planBest(const Graph &graph, const Graph &searchGraph, unsigned parts,
              const SearchOptions &options) {
  Clustering clustering = formClusters(graph, parts);
  if (clustering.clusters.empty())
    return {};
  Plan plan = planGreedily(graph, clustering, parts);

  Clustering searchClustering = formClusters(searchGraph, parts);
  if (plan.largestCost() <= searchClustering.lowerBound)
    return plan;
  Plan rival = runSearch(searchGraph, searchClustering, parts, options);
  if (plan.largestCost() <= rival.largestCost())
    return plan;

  Placement adopted(clustering, std::min<size_t>(parts, clustering.clusters.size()));
  imitate(rival, graph, clustering, adopted);
  refine(clustering, adopted);
  plan = makePlan(graph, clustering, adopted.assignment());
  if (plan.largestCost() <= rival.largestCost())
    return plan;
  // The imitation can be worse only if roots were bundled, since the two graphs bundle differently.
  rival.lowerBound = clustering.lowerBound;
  return rival;
}

} // namespace kerf
