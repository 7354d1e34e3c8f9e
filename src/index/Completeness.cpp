#include "index/Completeness.h"

using namespace llvm;

namespace kerf {
namespace {

Error fault(const Symbol &symbol, const Twine &what) {
  return makeError("internal error: '" + symbol.name + "' " + what);
}

bool defines(const PieceLayout &piece, SymbolId id) {
  return any_of(std::ranges::equal_range(piece.members, id, {}, &Member::symbol),
                std::mem_fn(&Member::isDefined));
}

/// What the piece's code and data refer to, and the input defines, but the piece does not.
Expected<Symbols> findImports(const Index &index, const PieceLayout &piece) {
  Symbols imports;
  for (Member member : piece.members) {
    if (!member.isDefined() && member.form != Form::KnownValue)
      continue;
    const Symbol &user = index[member.symbol];
    for (SymbolId used : concat<const SymbolId>(user.calls, user.addresses)) {
      if (!std::ranges::binary_search(piece.members, used, {}, &Member::symbol))
        return fault(index[used], "is missing from a module that refers to it");
      if (index[used].isDefinedForLinker() && !defines(piece, used))
        imports.push_back(used);
    }
  }
  return imports;
}

bool isExported(const Symbol &symbol) {
  return symbol.isDefinedForLinker() && !symbol.isDiscardableIfUnused() && !symbol.isList() &&
         !symbol.isWorkGroupMemory();
}

} // namespace

Error checkLinkedPieces(const Index &index, const Layout &layout, bool mayRepeatState) {
  std::vector<unsigned> definitions(index.symbols.size());
  std::vector<bool> imported(index.symbols.size());
  for (const PieceLayout &piece : layout.pieces) {
    Expected<Symbols> imports = findImports(index, piece);
    if (!imports)
      return imports.takeError();
    for (SymbolId id : *imports)
      imported[id] = true;
    for (Member member : piece.members) {
      definitions[member.symbol] += member.form == Form::Definition;
      bool becomesOne = layout.linksRepeats && !index[member.symbol].isLocal();
      if (member.form == Form::Repeat && !mayRepeatState && !becomesOne &&
          index[member.symbol].holdsState())
        return fault(index[member.symbol], "is mutable, yet a module has a copy of it");
    }
  }
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (definitions[id] > 1 || (definitions[id] == 0 && (imported[id] || isExported(symbol))))
      return fault(symbol, "is defined in " + Twine(definitions[id]) + " modules");
    if (imported[id] && symbol.isLocal() && !layout.promoted.contains(id))
      return fault(symbol, "is local, yet another module refers to it");
  }
  return Error::success();
}

Error checkImage(const Index &index, const PieceLayout &image, ArrayRef<SymbolId> roots,
                 function_ref<bool(SymbolId)> mayImport) {
  Expected<Symbols> imports = findImports(index, image);
  if (!imports)
    return imports.takeError();
  for (SymbolId id : *imports)
    if (!mayImport || !mayImport(id))
      return fault(index[id], "is not defined in an image that refers to it");
  for (SymbolId root : roots)
    if (!defines(image, root))
      return fault(index[root], "is missing from its image");
  return Error::success();
}

void warnOfRepeatedState(const Index &index, const Layout &layout, StringRef input,
                         const WarningHandler &warnings) {
  std::vector<unsigned> definitions(index.symbols.size());
  for (const PieceLayout &part : layout.pieces)
    for (Member member : part.members)
      definitions[member.symbol] += member.isDefined();
  for (SymbolId id : index.ids())
    if (definitions[id] > 1 && index[id].holdsState())
      warn(warnings, input + ": mutable variable '" + index[id].name + "' is defined in " +
                         Twine(definitions[id]) + " parts, which will not see each other's writes");
}

} // namespace kerf
