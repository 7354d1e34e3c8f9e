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

/// Joins the groups of an unoptimized module into buckets of about `size` instructions, counted as
/// they will be after inlining. With `mayGrow` the buckets are made larger, or one, as far as
/// their copies would cost more than they gain.
void packUnoptimized(const Index &index, Grouping &grouping, uint64_t size, bool mayGrow);

} // namespace kerf
