// Each bucket starts a compiler, and simplifies its own copies of the helpers that its kernels
// share. So small buckets make an edit cheap and a cold build dear, and the size is chosen for
// which both together cost least. Sizes go by powers of two, so that an edit seldom changes the
// choice.

#include "plan/SourceBuckets.h"

#include "index/Graph.h"
#include "plan/Buckets.h"
#include "support/Demangle.h"

#include <cmath>
#include <map>

using namespace llvm;

namespace kerf {
namespace {

// Costs are in instructions after inlining. One takes about a tenth of a millisecond.
/// Without code generation an instruction costs half, and a bucket is read and written more often.
constexpr uint64_t startOfObject = 500, startOfBitcode = 2500;
/// So many of a helper's instructions, as the front end wrote them, cost as much as one.
constexpr uint64_t simplifiedPerInstruction = 8;
/// The buckets may add this share to the work, and then as much as a tenth of two short front ends.
constexpr uint64_t mostAddedPercent = 4, mostAddedBesides = 1800;
/// A file is edited more often than it is built cold.
constexpr double editsPerColdBuild = 3;

/// Returns whether code is generated for the function itself, and not only within its callers.
bool isEmitted(const Symbol &symbol) {
  return symbol.hasBody() &&
         (!symbol.isDiscardableIfUnused() || symbol.escapes() || symbol.staysOutOfLine);
}

class CostModel {
public:
  CostModel(const Index &index, const Grouping &grouping)
      : costOfStarting(grouping.rules.endsInBitcode ? startOfBitcode : startOfObject), index(index),
        copies(graphOfCalls(index, [&](SymbolId id) { return isCopied(grouping.sharing[id]); })),
        closures(copies) {}

  uint64_t costOf(ArrayRef<SymbolId> symbols) {
    uint64_t simplified = 0, emitted = 0;
    for (SymbolId id : closures.find(symbols)) {
      simplified += index[id].instructions;
      emitted += isEmitted(index[id]) ? index[id].inlinedSize : 0;
    }
    return costOfStarting + simplified / simplifiedPerInstruction + emitted;
  }

  const uint64_t costOfStarting;

private:
  const Index &index;
  Graph copies;
  ClosureFinder closures;
};

using Families = std::vector<std::vector<Group>>;

/// Other sources may instantiate the same templates, and can then take their buckets from the
/// cache. So each outermost namespace's instances make a family, and all other groups make one.
Families findFamilies(const Index &index, ArrayRef<Group> groups) {
  std::map<std::optional<std::string>, std::vector<Group>> byScope;
  for (const Group &group : groups) {
    auto kernel = find_if(group.symbols, [&](SymbolId id) { return index[id].isKernel(); });
    std::optional<std::string> scope;
    if (kernel != group.symbols.end() && !index[*kernel].comdat.empty()) {
      std::string name = bareName(index[*kernel].name);
      scope = name.substr(0, name.find("::") + 1);
    }
    byScope[scope].push_back(group);
  }
  Families families;
  append_range(families, make_second_range(byScope));
  return families;
}

struct Packing {
  std::vector<Group> buckets;
  /// These are the costs of a cold build, and of that with its edits.
  uint64_t total = 0;
  double cost = 0;
};

Packing packApart(const Index &index, const Families &families, uint64_t size, CostModel &model) {
  // The variables need a compiler too.
  Packing packing{.total = model.costOfStarting};
  for (const std::vector<Group> &family : families) {
    uint64_t weight = 0;
    for (const Group &group : family)
      weight += group.weight();
    // Families have already made several buckets, so one that fits in a bucket is not cut.
    if (families.size() > 1 && weight <= size) {
      Group &bucket = packing.buckets.emplace_back(family.front());
      for (const Group &group : drop_begin(family))
        addToBucket(index, bucket, group);
      llvm::sort(bucket.symbols);
      continue;
    }
    Grouping packed{.groups = family};
    packGroups(index, packed, {.usual = size, .most = size * 3 / 2});
    std::ranges::move(packed.groups, std::back_inserter(packing.buckets));
  }
  std::ranges::stable_sort(packing.buckets, {},
                           [&](const Group &bucket) { return firstFunctionOf(index, bucket); });
  // An edit is likelier to fall in a large bucket.
  double squares = 0;
  for (Group &bucket : packing.buckets) {
    packing.total += bucket.instructions = model.costOf(bucket.symbols);
    squares += std::pow(bucket.instructions, 2);
  }
  auto total = static_cast<double>(packing.total);
  packing.cost = total + editsPerColdBuild * squares / total;
  return packing;
}

} // namespace

void packUnoptimized(const Index &index, Grouping &grouping, uint64_t size, bool mayGrow) {
  CostModel model(index, grouping);
  std::vector<SymbolId> all;
  for (Group &group : grouping.groups) {
    append_range(all, group.symbols);
    group.instructions = 0;
    for (SymbolId id : group.symbols)
      group.instructions += isEmitted(index[id]) ? index[id].inlinedSize : 0;
  }
  Group whole;
  llvm::sort(all);
  for (SymbolId id : all)
    whole.add(index, id);
  whole.instructions = model.costOf(all);
  // Unless one group is most of it, the whole is a bucket that has grown, and is not cut again.
  if (none_of(grouping.groups,
              [&](const Group &group) { return 2 * group.instructions > whole.instructions; }) &&
      grouping.groups.size() > 1)
    whole.ties.push_back({firstFunctionOf(index, grouping.groups.front()),
                          firstFunctionOf(index, grouping.groups.back()), Reason::Bucket});

  std::vector<Group> best = {whole};
  double leastCost = (1 + editsPerColdBuild) * static_cast<double>(whole.instructions);
  uint64_t mostTotal = whole.instructions * (100 + mostAddedPercent) / 100 + mostAddedBesides;
  Families mixed = {grouping.groups},
           families = mayGrow ? findFamilies(index, grouping.groups) : mixed;
  for (; size < whole.instructions; size *= 2) {
    Packing packing = packApart(index, families, size, model);
    if (packing.total > mostTotal && families.size() > 1)
      packing = packApart(index, mixed, size, model);
    if (!mayGrow || (packing.cost < leastCost && packing.total <= mostTotal)) {
      best = std::move(packing.buckets);
      leastCost = packing.cost;
    }
    if (!mayGrow)
      break;
  }
  grouping.groups = std::move(best);
}

} // namespace kerf
