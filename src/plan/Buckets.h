// Each piece costs the start of two programs, so small pieces are packed into buckets.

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

struct BucketSizes {
  uint64_t usual;
  /// No bucket of several pieces weighs more than this.
  uint64_t most = UINT64_MAX;
};

/// Joins groups of one stage that have a shared callee in common, or else are neighbours in the
/// module.
void packGroups(const Index &index, Grouping &grouping, BucketSizes sizes);

/// Joins units that can be compiled at the same time. Callees still come before their callers, and
/// the callable functions before the units that need their maxima.
std::vector<Unit> packUnits(const Index &index, std::vector<Unit> units, BucketSizes sizes);

} // namespace kerf
