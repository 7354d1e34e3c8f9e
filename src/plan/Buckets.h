// The portable engine starts two programs for each piece, so it packs small pieces into buckets.
// The native engine does so only for tiny pieces.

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
  /// A piece that weighs this much shares no bucket.
  uint64_t alone = UINT64_MAX;
};

/// Joins groups of one stage that are neighbours in the module.
void packGroups(const Index &index, Grouping &grouping, BucketSizes sizes);

/// Joins units that can be compiled at the same time. Callees still come before their callers, and
/// the callable functions before the units that need their maxima.
std::vector<Unit> packUnits(const Index &index, std::vector<Unit> units, BucketSizes sizes);

/// These two pack the pieces that cost little more than starting a task, if there are many.
void batchTinyGroups(const Index &index, Grouping &grouping);
std::vector<Unit> batchTinyUnits(const Index &index, std::vector<Unit> units);

} // namespace kerf
