#include "split/Variables.h"

#include "target/Target.h"

using namespace llvm;

namespace kerf {

bool holdsState(const Symbol &symbol) {
  auto *variable = dyn_cast<GlobalVariable>(symbol.global);
  return variable && !variable->isDeclarationForLinker() && !isWorkGroupMemory(*variable) &&
         (!variable->isConstant() || variable->isExternallyInitialized());
}

void warnOfRepeatedState(const Index &index, const Layout &layout, StringRef input,
                         const WarningHandler &warnings) {
  std::vector<unsigned> definitions(index.symbols.size());
  for (const PieceLayout &part : layout.pieces)
    for (Member member : part.members)
      definitions[member.symbol] += member.isDefined();
  for (SymbolId id : index.ids())
    if (definitions[id] > 1 && holdsState(index[id]))
      warn(warnings, input + ": mutable variable '" + index[id].name() + "' is defined in " +
                         Twine(definitions[id]) + " parts, which will not see each other's writes");
}

} // namespace kerf
