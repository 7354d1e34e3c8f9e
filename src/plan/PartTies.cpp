#include "plan/PartTies.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace kerf {

static bool needsHome(const Symbol &symbol, const Target &target, const LinkOptions &options) {
  const GlobalValue &global = *symbol.global;
  if (global.isDeclarationForLinker())
    return false;
  auto *variable = dyn_cast<GlobalVariable>(&global);
  if (!variable)
    return true;
  bool staysLocal = !options.externalizeVariables && global.hasLocalLinkage();
  return !staysLocal && !target.isPerPiece(*variable);
}

Ties::Ties(const NativeProgram &program, const Target &target, const LinkOptions &options)
    : index(program.index()), assembly(index.symbols.size()), metadata(assembly + 1),
      groups(metadata + 1), homed(metadata + 1, true), pinned(metadata + 1), reasons(metadata + 1) {
  for (SymbolId id : index.ids())
    homed[id] = needsHome(index[id], target, options);

  for (SymbolId id : index.ids())
    tieSymbol(id, options);
  tieByName();
  tieConstructors(program, target);
  for (SymbolId named : index.assemblySymbols)
    tie(assembly, named, "the module's assembly names them");
  for (SymbolId user : target.uniqueMetadataUsers(program))
    bind(user, metadata, "they use the one printf table");
  std::vector<bool> removable = target.findRemovableFunctions(index);
  for (SymbolId id : index.ids())
    for (SymbolId used : index[id].addresses)
      if (removable[used])
        bind(id, used, "the back end may replace a function's address by null");
  groups.compress();

  for (const ListEntry &entry : index.listEntries)
    homed[entry.list] = false;
}

void Ties::tie(SymbolId first, SymbolId second, StringRef reason) {
  if (!homed[first] || !homed[second] || first == second)
    return;
  groups.join(first, second);
  for (SymbolId symbol : {first, second})
    if (reasons[symbol].empty())
      reasons[symbol] = reason;
}

void Ties::bind(SymbolId first, SymbolId second, StringRef reason) {
  tie(first, second, reason);
  if (homed[second]) {
    pinned[first] = pinned[second] = true;
    reasons[first] = reasons[second] = reason;
  }
}

void Ties::tieSymbol(SymbolId id, const LinkOptions &options) {
  const Symbol &symbol = index[id];
  for (SymbolId neighbour : symbol.neighbours)
    bind(id, neighbour, "one can refer to the other only within an object");
  if (symbol.needsModuleAssembly)
    bind(id, assembly, "they use names from the module's assembly");

  if (isa<GlobalAlias, GlobalIFunc>(symbol.global)) {
    for (SymbolId target : symbol.addresses)
      tie(id, target, "they are an alias and its target");
    // Calls through an alias that the linker may replace cannot go to a copy.
    if (symbol.global->isInterposable())
      bind(id, index.resolve(id), "they are a weak alias and its target");
  } else if (cast<GlobalObject>(symbol.global)->hasMetadata(LLVMContext::MD_associated)) {
    for (SymbolId associated : symbol.mentions)
      tie(id, associated, "they are !associated");
  }

  if (options.preserveLocals)
    for (SymbolId used : concat<const SymbolId>(symbol.calls, symbol.hintedCalls, symbol.addresses,
                                                symbol.mentions))
      if (index[used].global->hasLocalLinkage())
        bind(id, used, "locals are to be preserved");
}

/// A linker keeps or drops a comdat as a whole. The variables of a named section keep their order
/// only within an object, and programs walk such sections as arrays.
void Ties::tieByName() {
  StringMap<SymbolId> comdats, sections;
  for (SymbolId id : index.ids()) {
    const GlobalValue &global = *index[id].global;
    if (!homed[id] || listKindOf(global) != ListKind::None)
      continue;
    if (const Comdat *comdat = global.getComdat())
      tie(id, comdats.try_emplace(comdat->getName(), id).first->second, "they share a comdat");
    if (isa<GlobalVariable>(global) && global.hasSection())
      tie(id, sections.try_emplace(global.getSection(), id).first->second,
          "they share a named section");
  }
}

/// One list keeps constructors in order. A back end drops an entry whose key is defined elsewhere.
void Ties::tieConstructors(const NativeProgram &program, const Target &target) {
  for (const ListEntry &entry : index.listEntries) {
    if (entry.kind != ListKind::Constructors)
      continue;
    for (SymbolId symbol : entry.symbols)
      tie(entry.list, symbol, "constructors run in one order");
    if (SymbolId kernel = program.find(target.kernelOfList(index[entry.list].name()));
        kernel != noSymbol)
      tie(entry.list, kernel, "constructors run in one order");
  }
}

} // namespace kerf
