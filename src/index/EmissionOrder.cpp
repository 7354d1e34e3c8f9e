#include "index/EmissionOrder.h"

#include "index/Graph.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

Visits walkCallGraph(const Index &index, ArrayRef<SymbolId> symbols) {
  Visits visits;
  uint32_t time = 0;
  struct Step {
    SymbolId function;
    bool leaves;
  };
  std::vector<Step> stack;
  for (SymbolId start : symbols) {
    const Symbol &root = index[start];
    if (root.hasBody() &&
        (!root.isLocal() || root.escapes() || root.aliased || root.namedInAssembly))
      stack.push_back({start, false});
    while (!stack.empty()) {
      auto [function, leaves] = stack.back();
      stack.pop_back();
      auto [visit, isNew] = visits.try_emplace(function);
      if (leaves)
        visit->second.left = time++;
      if (!isNew)
        continue;
      visit->second.entered = time++;
      stack.push_back({function, true});
      for (SymbolId callee : reverse(index[function].callOrder))
        if (index[callee].isDefinition)
          stack.push_back({callee, false});
    }
  }
  return visits;
}

Visits walkCallGraph(const Index &index) { return walkCallGraph(index, to_vector(index.ids())); }

DenseMap<SymbolId, std::string> nameUnnamedSymbols(const Index &index) {
  DenseMap<SymbolId, std::string> names;
  auto isUnnamedExport = [](const Symbol &symbol) {
    return symbol.name.empty() && !symbol.isLocal();
  };
  if (none_of(index.symbols, isUnnamedExport))
    return names;

  // Functions are emitted first, and then the rest in the module's order.
  Visits visits = walkCallGraph(index);
  SmallVector<SymbolId> emitted(make_first_range(visits));
  std::ranges::sort(emitted, {}, [&](SymbolId id) { return visits.at(id).left; });
  copy_if(index.ids(), std::back_inserter(emitted),
          [&](SymbolId id) { return !index[id].isFunction(); });

  SetVector<SymbolId> met;
  for (SymbolId id : emitted)
    for (SymbolId named :
         concat<const SymbolId>(ArrayRef(id), index[id].callOrder, index[id].addresses))
      if (index[named].name.empty())
        met.insert(named);

  for (auto [place, id] : enumerate(met))
    names[id] = "__unnamed_" + utostr(place + 1);
  return names;
}

// AMDGPU adds up the frames along a kernel's calls, but leaves out the call that closes a cycle
// (`MCResourceInfo::gatherResourceInfo`). Which call that is depends on where the back end's walk
// enters the cycle, and a part may lack the kernel through which the whole module enters it:
//
//   kernel a -> north <-> south <- kernel b        Entered from b, south's figure leaves out north,
//                 `-> a 400-byte frame             and so b gets too little scratch.
//
// Such a part starts with a function that is never emitted, and that calls the cycle's functions
// in the whole module's order.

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
