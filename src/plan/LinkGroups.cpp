#include "plan/LinkGroups.h"

#include "index/Graph.h"
#include "plan/Buckets.h"

using namespace llvm;

namespace kerf {

/// Returns whether the buckets' copies of shared functions add at most a third to the work.
static bool copiesLittle(const Index &index, const Grouping &grouping) {
  Graph copies(index.symbols.size());
  uint64_t once = 0, repeated = 0;
  for (SymbolId id : index.ids()) {
    once += grouping.sharing[id] == Sharing::Dead ? 0 : index[id].instructions;
    for (SymbolId callee : index[id].calls)
      if (isCopied(grouping.sharing[callee]))
        copies[id].needs.push_back(callee);
  }
  ClosureFinder closures(copies);
  for (const Group &bucket : grouping.groups)
    for (SymbolId id : closures.find(bucket.symbols))
      repeated += index[id].instructions;
  return repeated <= once + once / 3 + grouping.rules.largeWeight;
}

/// Buckets grow until their copies are cheap. They go by powers of two, so that an edit seldom
/// changes the choice. Past four times the usual size, one large group is the better way.
static Grouping formBuckets(const Index &index, const Target &target,
                            const LinkGroupOptions &options) {
  Grouping tied = formGroups(index, target, /*whole=*/false);
  if (options.mayUntie) {
    Grouping untied =
        formGroups(index, target, /*whole=*/false,
                   {.untying = Untying::ByCopying, .largeWeight = options.bucketSize});
    for (uint64_t times = 1; times <= 4 && untied.sharing != tied.sharing; times *= 2) {
      Grouping packed = untied;
      uint64_t size = times * options.bucketSize;
      packGroups(index, packed, {.usual = size, .most = size * 3 / 2});
      if (copiesLittle(index, packed))
        return packed;
    }
  }
  packGroups(index, tied, {options.bucketSize});
  return tied;
}

Grouping formLinkGroups(Program &program, const Target &target, const LinkGroupOptions &options) {
  const Index &index = program.index();
  if (options.isPortable)
    return formBuckets(index, target, options);
  bool unties = options.mayUntie && target.countsCallees && target.mergesObjects;
  Grouping grouping =
      formGroups(index, target, /*whole=*/false,
                 {.internalizesFunctions = options.internalizesFunctions,
                  .untying = unties ? Untying::BySummaries : Untying::None,
                  .largeWeight = options.bucketSize},
                 [&](const std::vector<bool> &live) { return program.findParameters(live); });
  batchTinyGroups(index, grouping);
  return grouping;
}

} // namespace kerf
