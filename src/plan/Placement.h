#pragma once

#include "plan/Clusters.h"

namespace kerf {

/// An assignment maps each cluster to its part.
using Assignment = std::vector<uint32_t>;

/// Tracks which clusters are in which part, where a part weighs the union of its clusters. Each
/// shared block counts its users in each part, so adding or removing a cluster takes time in
/// proportion to its closure.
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

  /// Returns the parts that already have some block of `cluster`, which must not be placed yet. The
  /// result is valid until the next call.
  llvm::ArrayRef<Overlap> overlaps(uint32_t cluster);
  llvm::ArrayRef<Holder> holders(BlockId block) const { return blockHolders[block]; }

  const Assignment &assignment() const { return partOf; }
  unsigned parts() const { return loads.size(); }
  const Weight &load(uint32_t part) const { return loads[part]; }
  uint32_t clustersIn(uint32_t part) const { return counts[part]; }
  /// Returns the part with the lowest cost. A tie goes to the highest number.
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
  /// Holds, for each part, one more than its position in `found`. All are zero between calls.
  std::vector<uint32_t> slots;
};

} // namespace kerf
