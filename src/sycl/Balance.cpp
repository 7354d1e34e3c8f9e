// `-split=auto` leaves the images to the tool, and one image for a large source is compiled on one
// core, and again after any edit. So a category is cut into buckets of neighbouring kernels, at
// bounds that an edit seldom moves. Kernels that could tell that they are in different images stay
// together: those that share a variable, and those that pass or call a function's address.

#include "sycl/Balance.h"

#include "index/Graph.h"
#include "plan/Buckets.h"
#include "sycl/Annotations.h"
#include "sycl/Sanitizers.h"

#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/xxhash.h"

#include <ranges>

using namespace llvm;

namespace kerf::sycl {
namespace {

/// Intel's compilers take as long for an empty kernel as for so many instructions.
constexpr uint64_t kernelOverhead = 100;
/// So many instructions take several times as long to compile as the compiler takes to start.
constexpr uint64_t usualSize = 4000;
/// A program with too little code for so many images gets images of half the size.
constexpr uint64_t enoughImages = 4;

/// Returns for each item whether an image starts with it. A run that weighs more than `most` is
/// divided at the lowest hash among the items that leave two fifths of that on both sides, or else
/// nearest to its middle. So the images are even, and the same low hashes win again after an edit.
std::vector<bool> findEvenStarts(ArrayRef<BucketItem> items, uint64_t most) {
  std::vector<uint64_t> hashes, positions = {0};
  for (const BucketItem &item : items) {
    hashes.push_back(xxh3_64bits(withoutNumber(item.name)));
    positions.push_back(positions.back() + item.weight);
  }
  std::vector<bool> starts(items.size());
  starts.front() = true;
  for (std::vector<std::pair<size_t, size_t>> runs = {{0, items.size()}}; !runs.empty();) {
    auto [first, end] = runs.back();
    runs.pop_back();
    uint64_t weight = positions[end] - positions[first];
    if (weight <= most || end - first < 2)
      continue;
    auto rank = [&](size_t item) {
      uint64_t distance = AbsoluteDifference(positions[item], positions[first] + weight / 2);
      return std::pair(std::max(distance, weight / 2 - most * 2 / 5), hashes[item]);
    };
    size_t bound = std::ranges::min(std::views::iota(first + 1, end), {}, rank);
    starts[bound] = true;
    runs.insert(runs.end(), {{first, bound}, {bound, end}});
  }
  return starts;
}

class Balancer {
public:
  Balancer(const NativeProgram &program, ArrayRef<Category> categories);

  void cut(const Category &category, std::optional<uint64_t> fixedSize,
           std::vector<Bucket> &buckets);

private:
  void findTies();
  uint64_t weigh(const Category &entryPoints);
  std::vector<BucketItem> describe(ArrayRef<Category> sets);

  const NativeProgram &program;
  const Index &index;
  /// These nodes stand for all pointers to functions, and all device globals with image scope.
  NodeId pointers, imageScope;
  Graph uses;
  ClosureFinder closures{uses};
  IntEqClasses ties;
  uint64_t leastSize = usualSize;
};

Balancer::Balancer(const NativeProgram &program, ArrayRef<Category> categories)
    : program(program), index(program.index()), pointers(index.symbols.size()),
      imageScope(pointers + 1), uses(graphOfUses(index, /*extraNodes=*/2)), ties(uses.size()) {
  findTies();
  uint64_t total = 0;
  for (const Category &category : categories)
    total += weigh(category);
  if (total < enoughImages * usualSize)
    leastSize /= 2;
}

void Balancer::findTies() {
  std::vector<bool> isState(uses.size());
  isState[pointers] = isState[imageScope] = true;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    const Function *function = program.definedFunction(id);
    auto *variable = dyn_cast<GlobalVariable>(&program.global(id));
    bool isGlobal = variable && isDeviceGlobal(*variable);
    isState[id] = isGlobal || symbol.holdsState();
    if (isGlobal && hasImageScope(*variable))
      uses[id].needs.push_back(imageScope);
    if (symbol.hasIndirectCall() || (function && function->hasFnAttribute("calls-indirectly")) ||
        any_of(symbol.addresses, [&](SymbolId used) { return !index[used].isVariable(); }))
      uses[id].needs.push_back(pointers);
  }
  std::vector<bool> reachesState = findReaching(uses, isState);
  for (SymbolId id : index.ids())
    if (!index[id].isList())
      for (NodeId used : uses[id].needs)
        if (reachesState[used])
          ties.join(id, used);
  ties.compress();
}

uint64_t Balancer::weigh(const Category &entryPoints) {
  uint64_t weight = kernelOverhead * entryPoints.size();
  for (NodeId id : closures.find(entryPoints))
    weight += id < pointers ? index[id].instructions : 0;
  return weight;
}

/// A set weighs only the code that it shares with no other, so a new kernel changes few weights.
std::vector<BucketItem> Balancer::describe(ArrayRef<Category> sets) {
  std::vector<BucketItem> items;
  for (const Category &set : sets)
    items.push_back({index[set.front()].name, kernelOverhead * set.size()});
  for (auto [id, owner] : findOwners(uses, sets))
    if (owner != severalOwners && id < pointers)
      items[owner].weight += index[id].instructions;
  return items;
}

/// Buckets grow by powers of two, until their copies of shared code add at most a third.
void Balancer::cut(const Category &category, std::optional<uint64_t> fixedSize,
                   std::vector<Bucket> &buckets) {
  MapVector<unsigned, Category> byTie;
  for (SymbolId entry : category)
    byTie[ties[entry]].push_back(entry);
  std::vector<Category> sets;
  for (auto &[tie, set] : byTie)
    sets.push_back(std::move(set));
  std::vector<BucketItem> items = describe(sets);

  uint64_t once = weigh(category);
  std::vector<Category> parts = {category};
  for (uint64_t size = fixedSize.value_or(leastSize); size < once; size *= 2) {
    std::vector<bool> starts = findEvenStarts(items, size * 4 / 3);
    std::vector<Category> tried;
    for (auto [set, isFirst] : zip_equal(sets, starts))
      append_range(isFirst ? tried.emplace_back() : tried.back(), set);
    uint64_t total = 0;
    for (const Category &part : tried)
      total += weigh(part);
    if (fixedSize || total <= once + once / 3) {
      parts = std::move(tried);
      break;
    }
  }

  auto usesImageScope = [&](const Category &part) {
    return any_of(part, [&](SymbolId entry) { return ties[entry] == ties[imageScope]; });
  };
  auto holder = find_if(parts, usesImageScope);
  holder = holder == parts.end() ? parts.begin() : holder;
  for (Category &part : parts) {
    llvm::sort(part);
    bool lacksImageScope = &part != &*holder;
    buckets.push_back({std::move(part), lacksImageScope});
  }
}

/// An image that imports is linked with whole others, and a sanitizer has one table of all kernels.
bool isBalanced(const Module &module, const Options &options) {
  StringRef triple = module.getTargetTriple().str();
  bool isAheadOfTime = triple.starts_with("spir64_x86_64-") || triple.starts_with("spir64_gen-");
  return (options.balancing == Balancing::Always ||
          (options.balancing == Balancing::AheadOfTime && isAheadOfTime)) &&
         options.split == SplitMode::Auto && !options.irOnly && !options.imageDependencies &&
         sanitizerOf(module).empty();
}

} // namespace

std::vector<Bucket> formBuckets(const NativeProgram &program, std::vector<Category> categories,
                                const Options &options) {
  std::optional<Balancer> balancer;
  if (isBalanced(program.module(), options))
    balancer.emplace(program, categories);
  // The runtime takes the functions that may be called virtually from one image.
  auto isVirtualEntry = [&](SymbolId entry) { return isVirtual(*program.definedFunction(entry)); };
  std::vector<Bucket> buckets;
  for (Category &category : categories) {
    if (balancer && category.size() > 1 && none_of(category, isVirtualEntry))
      balancer->cut(category, options.bucketSize, buckets);
    else
      buckets.push_back({std::move(category)});
  }
  return buckets;
}

} // namespace kerf::sycl
