#include "index/EmissionOrder.h"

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

} // namespace kerf
