#include "plan/Stages.h"

#include "index/Graph.h"

using namespace llvm;

namespace kerf {

/// Above this many levels of calls, units share buckets whatever their level. A long chain of small
/// functions would otherwise get a bucket for each.
constexpr uint32_t highestLevel = 4;

/// A symbol waits for its shared callees, also through copies, and tied symbols for each other.
static Graph findWaits(const Index &index, ArrayRef<Sharing> sharing,
                       const Symbols &indirectTargets, ArrayRef<Tie> ties) {
  Graph waits(assemblyOf(index) + 1);
  waits[assemblyOf(index)].needs = indirectTargets;
  for (SymbolId id : index.ids())
    if (sharing[id] != Sharing::Dead)
      for (SymbolId callee : index[id].calls)
        if (isSharedCallee(sharing[callee]) || isCopied(sharing[callee]))
          waits[id].needs.push_back(callee);
  for (Tie tie : ties) {
    waits[tie.first].needs.push_back(tie.second);
    waits[tie.second].needs.push_back(tie.first);
  }
  return waits;
}

/// A stage has the groups with as many levels of callees below them, and as many of callers above,
/// so that a long chain waits for no neighbours.
DenseMap<SymbolId, CalleeStage> findStages(const Index &index, ArrayRef<Sharing> sharing,
                                           const Symbols &indirectTargets, TiedSets &tied) {
  Graph waits = findWaits(index, sharing, indirectTargets, tied.ties);
  Components components = findComponents(waits);
  auto isCopy = [&](SymbolId id) { return id < sharing.size() && isCopied(sharing[id]); };
  auto isCallee = [&](SymbolId id) { return id < sharing.size() && isSharedCallee(sharing[id]); };

  std::vector<uint32_t> depths(components.count);
  std::vector<SymbolId> firsts(components.count, noSymbol);
  for (SymbolId id : reverse(components.order)) {
    uint32_t own = components.of[id];
    for (SymbolId next : waits[id].needs)
      if (components.of[next] != own)
        depths[own] = std::max(depths[own], depths[components.of[next]] + !isCopy(next));
    if (isCopy(id))
      continue;
    if (firsts[own] == noSymbol)
      firsts[own] = id;
    tied.add({firsts[own], id, Reason::CallCycle});
  }

  std::vector<uint32_t> heights(components.count);
  for (SymbolId id : components.order)
    for (SymbolId next : waits[id].needs)
      if (uint32_t own = components.of[id], theirs = components.of[next]; theirs != own)
        heights[theirs] = std::max(heights[theirs], heights[own] + isCallee(next));

  constexpr uint32_t heightsApart = 3;
  DenseMap<SymbolId, CalleeStage> stages;
  for (SymbolId id : index.ids())
    if (uint32_t own = components.of[id], height = std::min(heights[own], heightsApart);
        isCallee(id))
      stages[id] = {(depths[own] + 1) * (heightsApart + 1) - height, depths[own] + height};
  return stages;
}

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

} // namespace kerf
