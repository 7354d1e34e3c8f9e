#include "plan/Plan.h"

#include "plan/Placement.h"

#include <algorithm>
#include <map>
#include <random>

using namespace llvm;

namespace kerf {
namespace {

// This is kerf's own way to place clusters in parts.
//
// A part weighs the union of its clusters, so balance and copying affect each other: kernels that
// call the same functions are cheap together. A greedy pass finds a fair start. Refinement then
// moves and swaps clusters to lower the energy, a sum of powers of the loads, which falls both when
// loads even out and when a copy disappears. A move that raises the energy is accepted if the rise
// is below a threshold, which falls over time.
//
// Loads are measured in cost and in instructions, so that a part is not heavy in either. The random
// numbers are seeded and the effort is counted in steps, so the result depends on the graph alone.

constexpr uint64_t trialsPerCluster = 400;
/// A trial takes a step for each shared block of the clusters that it moves.
constexpr uint64_t trialStepBudget = 1 << 20;
constexpr double levellingShare = 0.25;

class Refiner {
public:
  Refiner(const Clustering &clustering, Placement &placement)
      : clustering(clustering), placement(placement), ceiling(placement.largestCost()) {
    Weight sum;
    for (uint32_t part = 0; part < placement.parts(); ++part)
      sum += placement.load(part);
    perCost = placement.parts() / static_cast<double>(std::max<Cost>(sum.cost, 1));
    perInstruction = placement.parts() / static_cast<double>(std::max<Cost>(sum.instructions, 1));
  }

  void run();

private:
  uint32_t pick(size_t count) { return random() % count; }
  double energy(uint32_t part) const;
  void move(uint32_t cluster, uint32_t part);
  uint32_t pickDestination(const Cluster &cluster);
  void trial(double threshold);

  const Clustering &clustering;
  Placement &placement;
  Cost ceiling;
  /// In the last trials the energy uses a higher power, so that shrinking the largest part matters
  /// most.
  bool levelling = false;
  /// These factors scale loads so that an average part weighs 1.
  double perCost, perInstruction;
  std::mt19937 random{1};
};

double Refiner::energy(uint32_t part) const {
  auto power = [&](double load) {
    double cube = load * load * load;
    return levelling ? cube * cube * cube : cube;
  };
  const Weight &load = placement.load(part);
  return power(static_cast<double>(load.cost) * perCost) +
         power(static_cast<double>(load.instructions) * perInstruction);
}

void Refiner::move(uint32_t cluster, uint32_t part) {
  placement.remove(cluster);
  placement.add(cluster, part);
}

uint32_t Refiner::pickDestination(const Cluster &cluster) {
  if (cluster.shared.empty() || pick(4) == 0)
    return pick(placement.parts());
  ArrayRef<Placement::Holder> holders =
      placement.holders(cluster.shared[pick(cluster.shared.size())]);
  return holders[pick(holders.size())].part;
}

void Refiner::trial(double threshold) {
  const Assignment &partOf = placement.assignment();
  uint32_t cluster = pick(partOf.size()), partner = pick(partOf.size());
  uint32_t from = partOf[cluster];
  bool swap = pick(3) == 0 || placement.clustersIn(from) == 1;
  uint32_t to = swap ? partOf[partner] : pickDestination(clustering.clusters[cluster]);
  if (to == from)
    return;

  double before = energy(from) + energy(to);
  move(cluster, to);
  if (swap)
    move(partner, from);
  if (std::max(placement.load(from).cost, placement.load(to).cost) <= ceiling &&
      energy(from) + energy(to) <= before + threshold)
    return;
  move(cluster, from);
  if (swap)
    move(partner, to);
}

void Refiner::run() {
  uint64_t clusters = clustering.clusters.size(), blocks = 0;
  for (const Cluster &cluster : clustering.clusters)
    blocks += cluster.shared.size();
  uint64_t trials =
      std::min(clusters * trialsPerCluster, trialStepBudget / (1 + blocks / clusters));

  // Moving an average cluster's worth of load changes the energy by about parts / clusters. If
  // nothing is shared, or there are too few trials to settle again, accepting a rise only does
  // harm.
  bool anneal = blocks > 0 && trials >= 20 * clusters;
  double start = anneal ? 16.0 * placement.parts() / static_cast<double>(clusters) : 0;
  for (uint64_t left = trials; left--;) {
    double remaining = static_cast<double>(left) / static_cast<double>(trials);
    double heat = std::max(0.0, remaining - levellingShare);
    levelling = remaining < levellingShare;
    trial(start * heat * heat);
  }
}

/// Places each cluster, heaviest first, in the part that ends up lightest with it.
void placeGreedily(const Clustering &clustering, Placement &placement) {
  for (uint32_t cluster = 0; cluster < clustering.clusters.size(); ++cluster) {
    // The first clusters each get an empty part. That is never worse, and it leaves no part empty.
    uint32_t best = cluster;
    if (cluster >= placement.parts()) {
      best = placement.cheapestPart();
      Cost lightest = placement.load(best).cost;
      for (auto [part, shared] : placement.overlaps(cluster)) {
        if (Cost cost = placement.load(part).cost - shared; cost < lightest) {
          lightest = cost;
          best = part;
        }
      }
    }
    placement.add(cluster, best);
  }
}

/// Improves a complete placement. No part is emptied, and the largest never costs more.
void refine(const Clustering &clustering, Placement &placement) {
  if (placement.parts() > 1)
    Refiner(clustering, placement).run();
}

} // namespace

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
