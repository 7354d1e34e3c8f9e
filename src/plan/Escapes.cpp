// A back end that sees every use of a local function may give it a cheaper convention: on AMDGPU it
// saves no registers. A part hides uses. So a copy of an exported function, or a function whose
// address is taken only in another part, would get other registers and scratch than it has unsplit;
// and one that is there only as a possible target of an indirect call would not be compiled at all.

#include "plan/Escapes.h"

using namespace llvm;

namespace kerf {

void markEscapes(PieceLayout &part, const Layout &layout, const Index &index,
                 const Target &target) {
  if (!target.optimizesLocalCalls)
    return;

  DenseSet<SymbolId> addressedHere, tailCalledHere;
  for (Member member : part.members) {
    if (!member.isDefined())
      continue;
    if (!index[member.symbol].isIndirect())
      addressedHere.insert_range(index[member.symbol].addresses);
    tailCalledHere.insert_range(index[member.symbol].tailCalls);
  }
  for (uint32_t entry : part.listEntries)
    addressedHere.insert_range(index.listEntries[entry].symbols);

  for (Member &member : part.members) {
    const Symbol &symbol = index[member.symbol];

    bool isCopy = member.form == Form::PrivateCopy;
    if (!symbol.isCallable() || !member.isDefined())
      continue;
    bool isLocal = symbol.isLocal() && !layout.promoted.contains(member.symbol);
    if (!isCopy && (!isLocal || addressedHere.contains(member.symbol)))
      continue;
    bool hiddenTailCall = target.tailCallsKeepConvention && symbol.isNoRecurse &&
                          symbol.tailCalled && !tailCalledHere.contains(member.symbol);
    member.escapes = !symbol.isLocal() || symbol.escapes() || hiddenTailCall;
  }
}

} // namespace kerf
