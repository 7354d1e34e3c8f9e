#include "index/Index.h"

#include "index/Assembly.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace kerf {

void normalize(Symbols &symbols) {
  sortUnique(symbols);
  if (!symbols.empty() && symbols.back() == noSymbol)
    symbols.pop_back();
}

StringRef withoutNumber(StringRef name) {
  while (true) {
    auto [stem, suffix] = name.rsplit('.');
    if (stem.empty() || suffix.empty() || !all_of(suffix, isDigit))
      return name;
    name = stem;
  }
}

bool isPlainName(StringRef name) {
  return all_of(name,
                [](char letter) { return isAlnum(letter) || letter == '_' || letter == '.'; });
}

SmallVector<SymbolId, 16> Symbol::references() const {
  SmallVector<SymbolId, 16> all;
  for (const Symbols *symbols : {&calls, &hintedCalls, &addresses, &mentions})
    append_range(all, *symbols);
  for (Neighbour neighbour : neighbours)
    all.push_back(neighbour.symbol);
  return all;
}

Triple readTriple(StringRef text) {
  auto [architecture, rest] = text.split('-');
  return architecture.starts_with("amdgpu") ? Triple("amdgcn-" + rest) : Triple(text);
}

ListKind listKindOf(StringRef name) {
  return StringSwitch<ListKind>(name)
      .Case("llvm.used", ListKind::Used)
      .Case("llvm.compiler.used", ListKind::Used)
      .Case("llvm.global_ctors", ListKind::Constructors)
      .Case("llvm.global_dtors", ListKind::Constructors)
      .Case("llvm.global.annotations", ListKind::Annotations)
      .Default(ListKind::None);
}

SymbolId Index::find(StringRef name) const {
  auto found = byName.find(name);
  return found == byName.end() ? noSymbol : found->second;
}

std::optional<StringRef> Index::attribute(SymbolId function, StringRef name) const {
  const StringMap<std::string> &set = attributeSets[symbols[function].attributes];
  auto found = set.find(name);
  return found == set.end() ? std::nullopt : std::optional<StringRef>(found->second);
}

SymbolId Index::resolve(SymbolId symbol) const {
  SymbolId at = symbol;
  while (symbols[at].isPlainAlias)
    at = symbols[at].addresses.front();
  return symbols[at].isFunction() ? at : symbol;
}

SymbolId Index::variableBehind(SymbolId symbol) const {
  while (symbols[symbol].isAlias() && symbols[symbol].addresses.size() == 1)
    symbol = symbols[symbol].addresses.front();
  return symbols[symbol].isVariable() ? symbol : noSymbol;
}

bool Index::callsUndefined(const Symbol &caller) const {
  return any_of(caller.calls, [&](SymbolId callee) { return !symbols[resolve(callee)].hasBody(); });
}

bool Index::isInList(SymbolId symbol, ListKind kind) const {
  return any_of(symbols[symbol].listedIn,
                [&](uint32_t entry) { return listEntries[entry].kind == kind; });
}

static void markUses(Index &index) {
  auto mark = [&](ArrayRef<SymbolId> symbols, bool Symbol::*flag) {
    for (SymbolId symbol : symbols)
      index.symbols[symbol].*flag = true;
  };
  for (auto [place, entry] : enumerate(index.listEntries)) {
    if (entry.subject != noSymbol)
      index.symbols[entry.subject].listedIn.push_back(place);
    if (entry.kind != ListKind::Used)
      mark(entry.symbols, &Symbol::addressTaken);
  }
  for (SymbolId id : index.ids()) {
    mark(index[id].tailCalls, &Symbol::tailCalled);
    mark(index[id].looseCalls, &Symbol::calledLoosely);
    if (index.resolve(id) == id)
      mark(index[id].addresses, &Symbol::addressTaken);
  }
  // An alias of a function is only another name for it, so the alias's uses are the function's.
  for (SymbolId id : index.ids()) {
    if (SymbolId target = index.resolve(id); target != id) {
      const Symbol &alias = index[id];
      Symbol &function = index.symbols[target];
      function.addressTaken |=
          alias.addressTaken || alias.linkage != Linkage::Internal || !alias.listedIn.empty();
      function.aliased = true;
      function.tailCalled |= alias.tailCalled;
    }
  }
}

/// Finds the references that would mean something else if their target were only declared.
static void addNeighboursByName(Index &index) {
  for (Symbol &symbol : index.symbols) {
    SmallDenseSet<SymbolId> variables;
    for (SymbolId used : concat<SymbolId>(symbol.addresses, symbol.calls)) {
      // A kernel's name is in the metadata, and so it cannot be renamed to become external.
      if (index[used].isKernel() && index[used].isLocal())
        symbol.neighbours.push_back({used, Reason::LocalKernel});
      SymbolId variable = index.variableBehind(used);
      if (variable == noSymbol || !symbol.hasBody())
        continue;
      // Alias analysis takes two declarations for two objects, and a declared alias has no value.
      bool hidesValue =
          variable != used && index[variable].isConstant && binary_search(symbol.loads, used);
      if (!variables.insert(variable).second || hidesValue)
        symbol.neighbours.push_back({variable, Reason::AliasedVariable});
    }
  }
}

void completeIndex(Index &index) {
  for (SymbolId id : index.ids()) {
    Symbol &symbol = index.symbols[id];
    if (!symbol.name.empty())
      index.byName[symbol.name] = id;
    for (Symbols *symbols :
         {&symbol.calls, &symbol.tailCalls, &symbol.looseCalls, &symbol.loads, &symbol.indexedLoads,
          &symbol.hintedCalls, &symbol.addresses, &symbol.mentions})
      normalize(*symbols);
  }
  markUses(index);
  addNeighboursByName(index);
  // The back end does not see assembly's references as uses, so they are added last.
  addAssemblyReferences(index);
}

} // namespace kerf
