// A bucket starts at each item whose name has the lowest hash within half a bucket's weight on both
// sides. Filling buckets one after another would be more even, but one new kernel would then move
// every later bound, and so change every later key.

#include "plan/Buckets.h"

#include "plan/Stages.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {
namespace {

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

/// Divides each bucket that weighs more than `most`. A new bound depends only on its bucket.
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

/// Each bucket compiles a stand-in for every shared callee that it calls, so groups that have a
/// rare one in common go together. Returns for each group the hash of that callee's name, or 0.
/// Counts go by powers of two, so that an edit seldom moves a group.
std::vector<uint64_t> findRarestCallees(const Index &index, const Grouping &grouping) {
  std::vector<uint32_t> callers(grouping.sharing.size());
  for (const Group &group : grouping.groups)
    for (SymbolId id : group.symbols)
      for (SymbolId callee : index[id].calls)
        if (callee < callers.size() && isSharedCallee(grouping.sharing[callee]))
          ++callers[callee];

  constexpr uint32_t mostCallers = 63;
  std::vector<uint64_t> hashes;
  for (const Group &group : grouping.groups) {
    std::pair<int, uint64_t> rarest = {INT_MAX, 0};
    for (SymbolId id : group.symbols)
      for (SymbolId callee : index[id].calls)
        if (callee < callers.size() && callers[callee] > 0 && callers[callee] <= mostCallers)
          rarest = std::min(rarest, {bit_width(callers[callee]) / 2,
                                     xxh3_64bits(withoutNumber(index[callee].name))});
    hashes.push_back(rarest.second);
  }
  return hashes;
}

/// Callers wait for their callees, and a small stage of those costs little more in small buckets.
/// A large one that `canWait` for a longer chain takes large buckets. The factors are powers of
/// two, which an edit seldom changes.
BucketSizes fitToStage(BucketSizes sizes, ArrayRef<BucketItem> items, bool canWait) {
  constexpr uint64_t enoughBuckets = 16, finest = 4;
  uint64_t total = 1;
  for (const BucketItem &item : items)
    total += item.weight;
  if (uint64_t finer = std::min(bit_floor(enoughBuckets * sizes.usual / total), finest))
    return {sizes.usual / finer, sizes.most / finer};
  return canWait ? BucketSizes{2 * sizes.usual, SaturatingAdd(sizes.most, sizes.most)} : sizes;
}

} // namespace

SymbolId firstFunctionOf(const Index &index, const TiedPiece &piece) {
  auto found = find_if(piece.symbols, [&](SymbolId id) { return index[id].hasBody(); });
  return found == piece.symbols.end() ? assemblyOf(index) : *found;
}

void addToBucket(const Index &index, TiedPiece &bucket, const TiedPiece &piece) {
  bucket.ties.push_back(
      {firstFunctionOf(index, bucket), firstFunctionOf(index, piece), Reason::Bucket});
  append_range(bucket.ties, piece.ties);
  for (SymbolId id : piece.symbols)
    bucket.add(index, id);
  bucket.isMain |= piece.isMain;
}

std::vector<bool> findBucketStarts(ArrayRef<BucketItem> items, BucketSizes sizes) {
  uint64_t size = sizes.usual;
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
  divideHeavyBuckets(items, sizes.most, starts);
  return starts;
}

void packGroups(const Index &index, Grouping &grouping, BucketSizes sizes) {
  std::vector<uint64_t> callees = findRarestCallees(index, grouping);
  SmallVector<size_t> order = to_vector(seq(callees.size()));
  std::ranges::sort(order, {}, [&](size_t number) {
    const Group &group = grouping.groups[number];
    return std::tuple(group.stage, callees[number], firstFunctionOf(index, group));
  });
  std::vector<Group> groups;
  uint32_t longestChain = 0;
  for (size_t number : order)
    longestChain =
        std::max(longestChain, groups.emplace_back(std::move(grouping.groups[number])).chainLength);
  grouping.groups.clear();
  for (MutableArrayRef<Group> rest = groups; !rest.empty();) {
    MutableArrayRef<Group> stage =
        rest.take_while([&](const Group &group) { return group.stage == rest.front().stage; });
    rest = rest.drop_front(stage.size());
    std::vector<BucketItem> items;
    for (const Group &group : stage)
      items.push_back({group.name(index), group.weight()});
    const Group &first = stage.front();
    BucketSizes fitted = first.stage == Group::lastStage
                             ? sizes
                             : fitToStage(sizes, items, 2 * first.chainLength <= longestChain);
    std::vector<bool> starts = findBucketStarts(items, fitted);
    for (auto [group, isFirst] : zip_equal(stage, starts)) {
      if (isFirst)
        grouping.groups.push_back(std::move(group));
      else
        addToBucket(index, grouping.groups.back(), group);
    }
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
          {units[unit].name(index), units[unit].isMain ? sizes.usual : units[unit].weight()});

    std::vector<bool> starts = findBucketStarts(items, sizes);
    for (auto [number, isFirst] : zip_equal(stage, starts)) {
      Unit &unit = units[number];
      std::vector<uint32_t> needs = std::exchange(unit.needs, {});
      if (isFirst) {
        buckets.push_back(std::move(unit));
      } else {
        addToBucket(index, buckets.back(), unit);
        buckets.back().hasCallable |= unit.hasCallable;
        buckets.back().needsMaxima |= unit.needsMaxima;
      }
      bucketOf[number] = buckets.size() - 1;
      for (uint32_t needed : needs)
        if (bucketOf[needed] != bucketOf[number])
          buckets.back().needs.push_back(bucketOf[needed]);
    }
  }
  for (Unit &bucket : buckets)
    sortUnique(bucket.needs);
  return buckets;
}

} // namespace kerf
