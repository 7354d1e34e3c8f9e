// AMDGPU adds up the frames along a kernel's calls, but leaves out the call that closes a cycle
// (`MCResourceInfo::gatherResourceInfo`). Which call that is depends on where the back end's walk
// enters the cycle, and a part may lack the kernel through which the whole module enters it:
//
//   kernel a -> north <-> south <- kernel b        Entered from b, south's figure leaves out north,
//                 `-> a 400-byte frame             and so b gets too little scratch.
//
// Such a part starts with a function that is never emitted, and that calls the cycle's functions
// in the whole module's order.

#include "index/CycleOrder.h"

#include "index/EmissionOrder.h"
#include "index/Graph.h"

using namespace llvm;

namespace kerf {

static std::vector<bool> findFunctionsInCycles(const Index &index) {
  Graph calls(index.symbols.size());
  for (SymbolId id : index.ids())
    for (SymbolId callee : index[id].calls)
      calls[id].needs.push_back(index.resolve(callee));
  Components components = findComponents(calls);
  std::vector<uint32_t> sizes(components.count);
  for (uint32_t component : components.of)
    ++sizes[component];
  std::vector<bool> inCycle;
  for (uint32_t component : components.of)
    inCycle.push_back(sizes[component] > 1);
  return inCycle;
}

void keepCycleOrder(Layout &layout, const Index &index) {
  std::vector<bool> inCycle = findFunctionsInCycles(index);
  if (!is_contained(inCycle, true))
    return;
  Visits whole = walkCallGraph(index);
  for (PieceLayout &part : layout.pieces) {
    std::vector<SymbolId> functions, cyclic;
    // Whether the walk starts from the copy of an aliased function depends on the part's aliases.
    bool isWalkKnown = true;
    for (Member member : part.members) {
      if (!member.isDefined())
        continue;
      functions.push_back(member.symbol);
      isWalkKnown &= member.form != Form::PrivateCopy || !index[member.symbol].aliased;
      if (inCycle[member.symbol] && whole.contains(member.symbol))
        cyclic.push_back(member.symbol);
    }
    if (cyclic.empty())
      continue;
    std::ranges::sort(cyclic, {}, [&](SymbolId id) { return whole.at(id).entered; });
    Visits own = walkCallGraph(index, functions);
    if (!isWalkKnown ||
        !std::ranges::is_sorted(cyclic, {}, [&](SymbolId id) { return own.lookup(id).entered; }))
      part.enteredFirst = std::move(cyclic);
  }
}

} // namespace kerf
