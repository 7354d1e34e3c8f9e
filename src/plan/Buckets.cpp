// A bucket starts at each item whose name has the lowest hash within half a bucket's weight on both
// sides. Filling buckets one after another would be more even, but one new kernel would then move
// every later bound, and so change every later key.

#include "plan/Buckets.h"

#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {
namespace {

/// Above this many levels of calls, units share buckets whatever their level. A long chain of small
/// functions would otherwise get a bucket for each.
constexpr uint32_t highestLevel = 4;

/// A native task costs as much as 40 instructions before it has any. That is a fifth of the work
/// for a piece of `tinyWeight`, and is worth saving only in a program that has many lighter ones.
constexpr uint64_t tinyWeight = 120, batchWeight = 1800;
constexpr ptrdiff_t manyTinyPieces = 64;

template <class Piece> bool hasManyTinyPieces(ArrayRef<Piece> pieces) {
  return count_if(pieces, [](const Piece &piece) { return piece.weight() < tinyWeight; }) >=
         manyTinyPieces;
}

/// A piece that weighs `alone` or more gets a bucket to itself.
uint64_t weigh(const TiedPiece &piece, BucketSizes sizes) {
  return piece.weight() >= sizes.alone ? std::max(piece.weight(), sizes.usual) : piece.weight();
}

/// Clears `starts` for each item that has a lower hash before it, within `reach`.
template <class Order>
void clearUnlessLowest(Order order, ArrayRef<uint64_t> hashes, ArrayRef<uint64_t> positions,
                       uint64_t reach, std::vector<bool> &starts) {
  std::vector<size_t> rising;
  for (size_t item : order) {
    while (!rising.empty() &&
           std::pair(hashes[rising.back()], rising.back()) > std::pair(hashes[item], item))
      rising.pop_back();
    if (!rising.empty() && AbsoluteDifference(positions[item], positions[rising.back()]) <= reach)
      starts[item] = false;
    rising.push_back(item);
  }
}

SymbolId firstFunctionOf(const Index &index, const TiedPiece &piece) {
  auto found = find_if(piece.symbols, [&](SymbolId id) { return index[id].hasBody(); });
  return found == piece.symbols.end() ? assemblyOf(index) : *found;
}

void join(const Index &index, TiedPiece &bucket, const TiedPiece &piece) {
  bucket.ties.push_back(
      {firstFunctionOf(index, bucket), firstFunctionOf(index, piece), Reason::Bucket});
  append_range(bucket.ties, piece.ties);
  for (SymbolId id : piece.symbols)
    bucket.add(index, id);
  bucket.isMain |= piece.isMain;
}

/// Units of one stage need none of each other, except in the highest level.
std::vector<uint32_t> findStages(ArrayRef<Unit> units) {
  std::vector<uint32_t> stages;
  for (const Unit &unit : units) {
    uint32_t stage = unit.hasCallable ? (unit.needsMaxima ? highestLevel + 1 : 0)
                                      : highestLevel + 2 + unit.needsMaxima;
    for (uint32_t needed : unit.needs)
      stage = std::max(stage, stages[needed] + (stages[needed] < highestLevel));
    stages.push_back(stage);
  }
  return stages;
}

} // namespace

std::vector<bool> findBucketStarts(ArrayRef<BucketItem> items, uint64_t size) {
  std::vector<uint64_t> hashes, positions = {0};
  for (const BucketItem &item : items) {
    hashes.push_back(xxh3_64bits(withoutNumber(item.name)));
    positions.push_back(positions.back() + item.weight);
  }
  std::vector<bool> starts(items.size(), true);
  clearUnlessLowest(seq(items.size()), hashes, positions, size / 2, starts);
  clearUnlessLowest(reverse(seq(items.size())), hashes, positions, size / 2, starts);
  for (size_t item : seq(items.size()))
    if (item == 0 || items[item].weight >= size || items[item - 1].weight >= size)
      starts[item] = true;
  return starts;
}

/// The bound is the item with the lowest hash in the middle half, or else the one after that half.
void divideHeavyBuckets(ArrayRef<BucketItem> items, uint64_t most, std::vector<bool> &starts) {
  for (size_t first = 0; first < items.size();) {
    size_t end = first + 1;
    uint64_t total = items[first].weight;
    for (; end < items.size() && !starts[end]; ++end)
      total += items[end].weight;
    if (total <= most || end == first + 1) {
      first = end;
      continue;
    }
    std::pair<uint64_t, size_t> bound = {UINT64_MAX, end - 1};
    uint64_t before = items[first].weight;
    for (size_t item = first + 1; item < end; before += items[item++].weight)
      if (before >= total / 4)
        bound = std::min(bound,
                         {before <= total - total / 4 ? xxh3_64bits(withoutNumber(items[item].name))
                                                      : UINT64_MAX,
                          item});
    starts[bound.second] = true;
  }
}

void packGroups(const Index &index, Grouping &grouping, BucketSizes sizes) {
  std::vector<Group> groups = std::exchange(grouping.groups, {});
  std::ranges::sort(groups, {}, [&](const Group &group) {
    return std::pair(group.stage, firstFunctionOf(index, group));
  });
  std::vector<BucketItem> items;
  for (const Group &group : groups)
    items.push_back({group.name(index), weigh(group, sizes)});
  std::vector<bool> starts = findBucketStarts(items, sizes.usual);
  divideHeavyBuckets(items, sizes.most, starts);
  for (auto [group, isFirst] : zip_equal(groups, starts)) {
    if (isFirst || group.stage != grouping.groups.back().stage)
      grouping.groups.push_back(std::move(group));
    else
      join(index, grouping.groups.back(), group);
  }
  for (Group &bucket : grouping.groups)
    llvm::sort(bucket.symbols);
}

std::vector<Unit> packUnits(const Index &index, std::vector<Unit> units, BucketSizes sizes) {
  std::vector<uint32_t> stages = findStages(units), bucketOf(units.size());
  SmallVector<uint32_t> order = to_vector(seq<uint32_t>(units.size()));
  std::ranges::stable_sort(order, {}, [&](uint32_t unit) { return stages[unit]; });

  std::vector<Unit> buckets;
  for (ArrayRef<uint32_t> rest = order; !rest.empty();) {
    ArrayRef<uint32_t> stage =
        rest.take_while([&](uint32_t unit) { return stages[unit] == stages[rest.front()]; });
    rest = rest.drop_front(stage.size());
    // The variables change with edits anywhere, so their unit is kept apart.
    std::vector<BucketItem> items;
    for (uint32_t unit : stage)
      items.push_back(
          {units[unit].name(index), units[unit].isMain ? sizes.usual : weigh(units[unit], sizes)});

    std::vector<bool> starts = findBucketStarts(items, sizes.usual);
    divideHeavyBuckets(items, sizes.most, starts);
    for (auto [number, isFirst] : zip_equal(stage, starts)) {
      Unit &unit = units[number];
      std::vector<uint32_t> needs = std::exchange(unit.needs, {});
      if (isFirst) {
        buckets.push_back(std::move(unit));
      } else {
        join(index, buckets.back(), unit);
        buckets.back().hasCallable |= unit.hasCallable;
        buckets.back().needsMaxima |= unit.needsMaxima;
      }
      bucketOf[number] = buckets.size() - 1;
      for (uint32_t needed : needs)
        if (bucketOf[needed] != bucketOf[number])
          buckets.back().needs.push_back(bucketOf[needed]);
    }
  }
  for (Unit &bucket : buckets) {
    llvm::sort(bucket.needs);
    bucket.needs.erase(llvm::unique(bucket.needs), bucket.needs.end());
  }
  return buckets;
}

constexpr BucketSizes batchSizes{batchWeight, batchWeight * 4 / 3, tinyWeight};

void batchTinyGroups(const Index &index, Grouping &grouping) {
  if (hasManyTinyPieces<Group>(grouping.groups))
    packGroups(index, grouping, batchSizes);
}

std::vector<Unit> batchTinyUnits(const Index &index, std::vector<Unit> units) {
  return hasManyTinyPieces<Unit>(units) ? packUnits(index, std::move(units), batchSizes) : units;
}

} // namespace kerf
