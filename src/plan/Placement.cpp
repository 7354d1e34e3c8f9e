#include "plan/Placement.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

Placement::Placement(const Clustering &clustering, unsigned parts)
    : clustering(clustering), partOf(clustering.clusters.size()), loads(parts), counts(parts),
      blockHolders(clustering.blocks.size()), slots(parts) {}

void Placement::add(uint32_t cluster, uint32_t part) {
  partOf[cluster] = part;
  ++counts[part];
  loads[part] += clustering.clusters[cluster].own;
  for (BlockId block : clustering.clusters[cluster].shared) {
    auto &holders = blockHolders[block];
    if (auto *holder = std::ranges::find(holders, part, &Holder::part); holder != holders.end()) {
      ++holder->users;
    } else {
      holders.push_back({part, 1});
      loads[part] += clustering.blocks[block];
    }
  }
}

void Placement::remove(uint32_t cluster) {
  uint32_t part = partOf[cluster];
  --counts[part];
  loads[part] -= clustering.clusters[cluster].own;
  for (BlockId block : clustering.clusters[cluster].shared) {
    auto &holders = blockHolders[block];
    auto *holder = std::ranges::find(holders, part, &Holder::part);
    if (--holder->users == 0) {
      *holder = holders.back();
      holders.pop_back();
      loads[part] -= clustering.blocks[block];
    }
  }
}

ArrayRef<Placement::Overlap> Placement::overlaps(uint32_t cluster) {
  found.clear();
  for (BlockId block : clustering.clusters[cluster].shared) {
    for (Holder holder : blockHolders[block]) {
      if (!slots[holder.part]) {
        found.push_back({holder.part, 0});
        slots[holder.part] = found.size();
      }
      found[slots[holder.part] - 1].cost += clustering.blocks[block].cost;
    }
  }
  for (Overlap overlap : found)
    slots[overlap.part] = 0;
  return found;
}

uint32_t Placement::cheapestPart() const {
  return loads.rend() - 1 -
         std::ranges::min_element(loads.rbegin(), loads.rend(), {}, &Weight::cost);
}

Cost Placement::largestCost() const { return std::ranges::max(loads, {}, &Weight::cost).cost; }

Cost Placement::totalCost() const {
  Cost total = 0;
  for (const Weight &load : loads)
    total += load.cost;
  return total;
}

} // namespace kerf
