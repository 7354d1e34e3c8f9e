#include "plan/LinkGroups.h"

#include "index/Graph.h"
#include "plan/Buckets.h"
#include "plan/OpenMpRuntime.h"

using namespace llvm;

namespace kerf {

static uint64_t countLiveInstructions(const Index &index, const Grouping &grouping) {
  uint64_t count = 0;
  for (SymbolId id : index.ids())
    count += grouping.sharing[id] == Sharing::Dead ? 0 : index[id].instructions;
  return count;
}

/// Returns whether the buckets' copies of shared functions add at most a third to the work.
static bool copiesLittle(const Index &index, const Grouping &grouping) {
  uint64_t once = countLiveInstructions(index, grouping), repeated = 0;
  Graph copies = graphOfCalls(index, [&](SymbolId id) { return isCopied(grouping.sharing[id]); });
  ClosureFinder closures(copies);
  for (const Group &bucket : grouping.groups)
    for (SymbolId id : closures.find(bucket.symbols))
      repeated += index[id].instructions;
  return repeated <= once + once / 3 + grouping.rules.largeWeight;
}

/// Buckets grow until their copies are cheap. They go by powers of two, so that an edit seldom
/// changes the choice. Past four times the usual size, one large group is the better way.
Grouping formLinkGroups(Program &program, const Target &target, const GroupRules &rules) {
  const Index &index = program.index();
  GroupRules tying = rules;
  tying.untying = Untying::None;
  Grouping tied = formGroups(index, target, /*whole=*/false, tying);
  if (rules.untying != Untying::None) {
    Grouping untied =
        formGroups(index, target, /*whole=*/false, rules,
                   [&](const std::vector<bool> &live) { return program.findParameters(live); });
    for (uint64_t times = 1; times <= 4 && untied.sharing != tied.sharing; times *= 2) {
      Grouping packed = untied;
      uint64_t size = times * rules.largeWeight;
      packGroups(index, packed, {.usual = size, .most = size * 5 / 4});
      if (copiesLittle(index, packed))
        return packed;
    }
  }
  packGroups(index, tied, {rules.largeWeight});
  return tied;
}

StringRef reasonForOneRegionGroup(const Index &index, const Target &target, bool partsAll) {
  if (!target.mergesObjects)
    return "OpenMP's passes need all kernels";
  auto isKernel = [](const Symbol &symbol) { return symbol.isKernel() && symbol.isDefinition; };
  if (!partsAll && std::ssize(findEntangledKernels(index)) == count_if(index.symbols, isKernel))
    return "these OpenMP kernels would get other code apart, which KERF_OPTIMIZE=groups allows";
  Grouping apart = formGroups(index, target, /*whole=*/false, {.copiesRuntime = true});
  if (!all_of(findRuntimeHelpers(index), [&](SymbolId id) { return isCopied(apart.sharing[id]); }))
    return "kerf cannot copy this OpenMP runtime";
  return "";
}

Grouping formRegionGroups(const Index &index, const Target &target, uint64_t size, bool partsAll) {
  // Fitting the runtime to a kernel costs as much as this many instructions of its own.
  constexpr uint64_t runtimePerKernel = 1750;
  Grouping grouping = formGroups(
      index, target, /*whole=*/false,
      {.copiesRuntime = true, .together = partsAll ? Symbols() : findEntangledKernels(index)});
  Graph uses = graphUpToRuntime(index);
  ClosureFinder closures(uses);
  for (Group &group : grouping.groups) {
    group.instructions = 0;
    for (SymbolId id : closures.find(group.symbols))
      if (!uses[id].needs.empty())
        group.instructions +=
            index[id].instructions + (index[id].isKernel() ? runtimePerKernel : 0);
  }
  packGroups(index, grouping, {.usual = size, .most = size * 5 / 4});
  return grouping;
}

bool gainsFromLaidOutLds(const Index &index, const Target &target, const Grouping &grouping) {
  constexpr uint64_t fewestBuckets = 8;
  Graph calls = graphOfCalls(index);
  std::vector<bool> usesLds(calls.size());
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (symbol.holdsNamedBarrier)
      return false;
    usesLds[id] = any_of(symbol.addresses, [&](SymbolId used) {
      return index[used].isWorkGroupMemory() && !isLaidOutLds(index[used], target);
    });
  }
  std::vector<bool> reachesLds = findReaching(calls, usesLds);
  Symbols targets(make_filter_range(index.ids(), [&](SymbolId id) {
    return reachesLds[id] && index[id].isCallable() && index[id].addressTaken &&
           grouping.sharing[id] == Sharing::Tied;
  }));
  uint64_t tied = 0;
  ClosureFinder closures(calls);
  for (SymbolId id : closures.find(targets))
    tied += grouping.sharing[id] == Sharing::Tied ? index[id].instructions : 0;
  return tied >= std::max(countLiveInstructions(index, grouping) / 4,
                          fewestBuckets * grouping.rules.largeWeight);
}

} // namespace kerf
