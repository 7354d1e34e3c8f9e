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

struct BucketSizes {
  uint64_t usual;
  /// No bucket of several pieces weighs more than this.
  uint64_t most = UINT64_MAX;
};

/// Returns `assemblyOf` for a piece that has no function.
SymbolId firstFunctionOf(const Index &index, const TiedPiece &piece);
/// This leaves the bucket's symbols unsorted.
void addToBucket(const Index &index, TiedPiece &bucket, const TiedPiece &piece);

/// Returns for each item whether a bucket starts with it. An item of the usual weight has a bucket
/// to itself. Each bound depends only on the items within that weight of it, or on the bucket that
/// it divides for being too heavy, so an edit or a new item moves no bound further away.
std::vector<bool> findBucketStarts(llvm::ArrayRef<BucketItem> items, BucketSizes sizes);

/// Joins groups of one stage that have a shared callee in common, or else are neighbours in the
/// module.
void packGroups(const Index &index, Grouping &grouping, BucketSizes sizes);

/// Joins units that can be compiled at the same time. Callees still come before their callers, and
/// the callable functions before the units that need their maxima.
std::vector<Unit> packUnits(const Index &index, std::vector<Unit> units, BucketSizes sizes);

} // namespace kerf
