#include "plan/PartTies.h"

using namespace llvm;

namespace kerf {

static bool needsHome(const Symbol &symbol, const Target &target, const LinkOptions &options) {
  bool staysLocal = symbol.isVariable() && symbol.isLocal() && !options.externalizeVariables;
  return symbol.isDefinedForLinker() && !staysLocal && !target.isPerPiece(symbol);
}

PartTies::PartTies(const Index &index, const Target &target, const LinkOptions &options)
    : sets(printfTableOf(index) + 1), homed(printfTableOf(index) + 1, true), pinned(homed.size()),
      reasons(homed.size()) {
  std::vector<Constraint> constraints = target.findConstraints(index);
  if (!options.isLowered)
    constraints.push_back({Reason::LoweredTogether, target.findLoweredTogether(index)});
  for (SymbolId id : index.ids()) {
    homed[id] = needsHome(index[id], target, options);
    if (options.preserveLocals)
      for (SymbolId used : index[id].references())
        if (index[used].isLocal())
          constraints.push_back({Reason::PreservedLocal, {id, used}});
  }
  forEachTie(
      constraints, Policy::Parts, [&](SymbolId id) -> bool { return homed[id]; },
      [&](Tie tie) { add(tie); });
  sets.compress();

  // A list is in a set, so that its entries have a home, but no part defines the input's own list.
  for (const ListEntry &entry : index.listEntries)
    homed[entry.list] = false;
}

void PartTies::add(Tie tie) {
  sets.join(tie.first, tie.second);
  bool pins = strengthOf(tie.reason, Policy::Parts) == Strength::Pin;
  for (SymbolId symbol : {tie.first, tie.second}) {
    if (pins || reasons[symbol].empty())
      reasons[symbol] = describe(tie.reason);
    if (pins)
      pinned[symbol] = true;
  }
}

} // namespace kerf
