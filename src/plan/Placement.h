#pragma once

#include "plan/Clusters.h"

namespace kerf {

/// The part of each cluster.
using Assignment = std::vector<uint32_t>;

/// Clusters in parts, where a part weighs the union of its clusters. Each shared block counts its
/// users in each part, so adding or removing a cluster costs one closure.
class Placement {
public:
  struct Holder {
    uint32_t part, users;
  };
  struct Overlap {
    uint32_t part;
    Cost cost;
  };

  Placement(const Clustering &clustering, unsigned parts);

  void add(uint32_t cluster, uint32_t part);
  void remove(uint32_t cluster);

  /// The parts that have some block of a cluster that is not placed. Valid until the next call.
  llvm::ArrayRef<Overlap> overlaps(uint32_t cluster);
  llvm::ArrayRef<Holder> holders(BlockId block) const { return blockHolders[block]; }

  const Assignment &assignment() const { return partOf; }
  unsigned parts() const { return loads.size(); }
  const Weight &load(uint32_t part) const { return loads[part]; }
  uint32_t clustersIn(uint32_t part) const { return counts[part]; }
  /// The highest-numbered part of the lowest cost.
  uint32_t cheapestPart() const;
  Cost largestCost() const;
  Cost totalCost() const;

private:
  const Clustering &clustering;
  Assignment partOf;
  std::vector<Weight> loads;
  std::vector<uint32_t> counts;
  std::vector<llvm::SmallVector<Holder, 2>> blockHolders;
  std::vector<Overlap> found;
  /// For each part, one more than its place in `found`; all zero between calls.
  std::vector<uint32_t> slots;
};

} // namespace kerf
