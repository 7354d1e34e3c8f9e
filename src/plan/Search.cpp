// This search finds the placement that LLVM's AMDGPU splitter would.
//
// Each cluster goes to the cheapest part or to the one that shares the most code with it. Where
// those differ both are tried, depth first, and the proposal with the best scores wins. One
// placement is edited and undone throughout, and a branch ends as soon as it cannot win.
//
// Large clusters go on branching past the depth limit. That can take exponential time, so the
// search has two budgets.

#include "plan/Search.h"

#include <cmath>
#include <optional>

using namespace llvm;

namespace kerf {
namespace {

/// The search may finish or abandon this many proposals beyond the 2^maxDepth that the depth limit
/// allows.
constexpr uint64_t extraProposals = 1 << 14;
/// The search stops after this many steps. Placing a cluster takes (its shared blocks + 1) x parts
/// of them.
constexpr uint64_t stepBudget = 1 << 28;

class Search {
public:
  Search(const Clustering &clustering, unsigned parts, const SearchOptions &options)
      : clustering(clustering), options(options),
        placement(clustering, std::min<size_t>(parts, clustering.clusters.size())),
        evenShare(clustering.total.cost / parts) {}

  SearchResult run();

private:
  struct Choice {
    uint32_t part;
    std::optional<uint32_t> alternative;
  };
  struct Branch {
    uint32_t cluster, part;
    unsigned depth;
  };

  Choice choose(uint32_t index, unsigned depth);
  bool isLarge(const Cluster &cluster) const;
  void finishProposal(unsigned depth);

  const Clustering &clustering;
  const SearchOptions &options;
  Placement placement;
  Cost evenShare;
  uint32_t placed = 0;
  uint64_t steps = 0;
  std::vector<Branch> untried;
  std::optional<Scores> bestScores;
  Assignment best;
};

bool Search::isLarge(const Cluster &cluster) const {
  // The limit is computed in single precision, like the threshold, because the rounding decides the
  // borderline cases.
  float limit = static_cast<float>(evenShare) * options.largeThreshold;
  return options.largeThreshold != 0 && static_cast<double>(cluster.costWithoutRoots) > limit;
}

Search::Choice Search::choose(uint32_t index, unsigned depth) {
  const Cluster &cluster = clustering.clusters[index];
  steps += (cluster.shared.size() + 1) * placement.parts();
  uint32_t cheapest = placement.cheapestPart();
  bool atLimit = depth >= options.maxDepth;
  if (!cluster.functionsWithoutRoots || (atLimit && !isLarge(cluster)))
    return {cheapest, std::nullopt};

  ArrayRef<Placement::Overlap> overlaps = placement.overlaps(index);
  const auto *similar = std::ranges::max_element(overlaps, {}, [](Placement::Overlap overlap) {
    return std::pair(overlap.cost, overlap.part);
  });
  if (overlaps.empty() || similar->part == cheapest)
    return {cheapest, std::nullopt};
  double shared =
      static_cast<double>(similar->cost) / static_cast<double>(cluster.costWithoutRoots);
  if (atLimit && shared > options.mergeThreshold)
    return {similar->part, std::nullopt};
  return {cheapest, similar->part};
}

void Search::finishProposal(unsigned depth) {
  // Scores only rise as clusters are added, and a tie goes to the earlier proposal.
  auto canWin = [&](const Scores &scores) { return !bestScores || scores < *bestScores; };
  auto scores = [&] {
    return Scores::of(placement.largestCost(), placement.totalCost(), clustering.total.cost);
  };

  while (placed < clustering.clusters.size()) {
    Choice choice = choose(placed, depth);
    if (choice.alternative) {
      if (!canWin(scores()))
        return;
      untried.push_back({placed, *choice.alternative, ++depth});
    }
    placement.add(placed++, choice.part);
  }
  if (Scores final = scores(); canWin(final)) {
    bestScores = final;
    best = placement.assignment();
  }
}

SearchResult Search::run() {
  finishProposal(0);
  uint64_t proposalBudget = (uint64_t{1} << options.maxDepth) + extraProposals;
  for (uint64_t proposals = 1; !untried.empty(); ++proposals) {
    if (proposals >= proposalBudget || steps >= stepBudget)
      return {best, true};
    Branch branch = untried.back();
    untried.pop_back();
    while (placed > branch.cluster)
      placement.remove(--placed);
    placement.add(placed++, branch.part);
    finishProposal(branch.depth);
  }
  return {best, false};
}

} // namespace

Scores Scores::of(Cost largest, Cost sum, Cost module) {
  auto fraction = [&](Cost cost) {
    return module ? std::ceil(static_cast<double>(cost) / static_cast<double>(module) * 100) / 100
                  : 1.0;
  };
  return {fraction(largest), fraction(sum)};
}

SearchResult search(const Clustering &clustering, unsigned parts, const SearchOptions &options) {
  if (clustering.clusters.empty())
    return {};
  SearchResult result = Search(clustering, parts, options).run();
  // Empty parts are filled from the highest number down, so the search left out the low numbers
  // that no cluster could reach. This adds them back.
  uint32_t unreachable = parts - std::min<size_t>(parts, clustering.clusters.size());
  for (uint32_t &part : result.assignment)
    part += unreachable;
  return result;
}

} // namespace kerf
