// A piece is its own cache key, so it must not change when only the rest of the program does. A
// link orders things as its inputs happen to have them, repeats what each input says, and numbers
// local names with a counter, as in `.str.12`. This undoes all three.

#include "ir/Names.h"
#include "ir/Order.h"
#include "ir/PieceExtractor.h"

using namespace llvm;

namespace kerf {

void PieceExtractor::sortFunctions() {
  for (SymbolId symbol : reverse(contents.functionOrder))
    piece.getFunctionList().splice(
        piece.begin(), piece.getFunctionList(),
        cast<Function>(map.callee(workspace.global(symbol))).getIterator());
  if (!layout.sortsByFirstUse)
    return;
  DenseSet<const GlobalValue *> movable;
  for (auto [member, ours] : zip_equal(contents.members, created))
    if (member.movable)
      movable.insert(ours);
  sortByFirstUse(piece, [&](const GlobalObject &object) { return movable.contains(&object); });
}

Renaming PieceExtractor::renumberLocals() {
  if (hasAssembly(piece))
    return {};
  DenseSet<const GlobalValue *> renamable;
  for (auto [member, ours] : zip_equal(contents.members, created))
    if (member.renamable)
      renamable.insert(ours);
  SmallVector<GlobalValue *> globals;
  SmallVector<std::string> before;
  for (GlobalValue &global : piece.global_values()) {
    if (renamable.contains(&global)) {
      globals.push_back(&global);
      before.push_back(global.getName().str());
    }
  }
  renumber(globals);
  Renaming renaming;
  for (auto [global, name] : zip_equal(globals, before))
    renaming.programNames[global->getName()] = name;
  return renaming;
}

Renaming PieceExtractor::makeCanonical() {
  piece.setSourceFileName("");
  sortFunctions();
  for (auto [member, ours] : zip_equal(contents.members, created))
    if (auto *object = dyn_cast<GlobalObject>(ours); object && member.leavesComdat)
      leaveComdat(*object, layout.comdatSection);
  for (NamedMDNode &list : piece.named_metadata()) {
    if (list.getName() == printfTableName && contents.emptiesPrintfTable)
      list.clearOperands();
    else if (list.getName() != printfTableName && !is_contained(objectMetadata, list.getName()))
      removeRepeatedEntries(list);
  }
  Renaming renaming = renumberLocals();
  metadata.hideChecksums(renaming);
  return renaming;
}

} // namespace kerf
