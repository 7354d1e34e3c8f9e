// The portable engine starts two programs for each piece, so it packs small pieces into buckets.

#pragma once

#include "plan/Groups.h"
#include "plan/Units.h"

#include "llvm/ADT/ArrayRef.h"

namespace kerf {

struct BucketItem {
  llvm::StringRef name;
  uint64_t weight;
};

/// Returns for each item whether a bucket starts with it. A bucket weighs about `size`, and an item
/// that weighs as much has a bucket to itself. Each bound depends only on the items within `size`
/// of it, so an edit or a new item moves no bound further away.
std::vector<bool> findBucketStarts(llvm::ArrayRef<BucketItem> items, uint64_t size);

/// Divides each bucket that weighs more than `most`. A new bound depends only on its bucket.
void divideHeavyBuckets(llvm::ArrayRef<BucketItem> items, uint64_t most, std::vector<bool> &starts);

/// Joins groups that are neighbours in the module. No bucket of several weighs more than `most`.
void packGroups(const Index &index, Grouping &grouping, uint64_t size, uint64_t most = UINT64_MAX);

/// Joins units that can be compiled at the same time. Callees still come before their callers, and
/// the callable functions before the units that need their maxima.
std::vector<Unit> packUnits(const Index &index, std::vector<Unit> units, uint64_t size);

} // namespace kerf
