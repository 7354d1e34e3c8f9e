#include "index/Constraints.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace kerf {

static void addConstraintsOf(SymbolId id, const Index &index, std::vector<Constraint> &all) {
  const Symbol &symbol = index[id];
  for (Neighbour neighbour : symbol.neighbours)
    all.push_back({neighbour.reason, {id, neighbour.symbol}});
  if (symbol.needsModuleAssembly)
    all.push_back({Reason::UsesModuleAssembly, {id, assemblyOf(index)}});
  if (symbol.name.empty() && !symbol.isLocal())
    all.push_back({Reason::UnnamedExport, {id, assemblyOf(index)}});

  if (symbol.isIndirect()) {
    for (SymbolId target : symbol.addresses)
      all.push_back({Reason::Alias, {id, target}});
    // A call through an alias that the linker may replace cannot go to a copy.
    if (symbol.isInterposable)
      all.push_back({Reason::WeakAlias, {id, index.resolve(id)}});
  } else if (symbol.isAssociated) {
    for (SymbolId associated : symbol.mentions)
      all.push_back({Reason::Associated, {id, associated}});
  }
}

/// A linker keeps or drops a comdat as a whole. The variables of a named section keep their order
/// only within an object, and programs walk such sections as arrays.
static void addComdatsAndSections(const Index &index, std::vector<Constraint> &all) {
  MapVector<StringRef, Symbols> comdats, sections;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (symbol.isList())
      continue;
    if (!symbol.comdat.empty())
      comdats[symbol.comdat].push_back(id);
    if (symbol.isVariable() && !symbol.section.empty())
      sections[symbol.section].push_back(id);
  }
  for (auto [reason, sets] : {std::pair(Reason::Comdat, &comdats), {Reason::Section, &sections}})
    for (Symbols &members : make_second_range(*sets))
      if (members.size() > 1)
        all.push_back({reason, std::move(members)});
}

static Reason reasonToStayWithList(const ListEntry &entry, SymbolId symbol) {
  if (entry.kind == ListKind::Annotations)
    return Reason::Annotation;
  // `AsmPrinter::emitXXStructorList` drops an entry whose key is only declared.
  return symbol == entry.subject ? Reason::ConstructorOrder : Reason::ConstructorKey;
}

std::vector<Constraint> findCommonConstraints(const Index &index) {
  std::vector<Constraint> all;
  for (SymbolId id : index.ids())
    addConstraintsOf(id, index, all);
  addComdatsAndSections(index, all);
  for (const ListEntry &entry : index.listEntries)
    if (entry.kind != ListKind::Used)
      for (SymbolId symbol : entry.symbols)
        all.push_back({reasonToStayWithList(entry, symbol), {symbol, entry.list}});
  for (SymbolId named : index.assemblySymbols)
    all.push_back({Reason::NamedByModuleAssembly, {named, assemblyOf(index)}});
  return all;
}

void forEachTie(ArrayRef<Constraint> constraints, Policy policy,
                function_ref<bool(SymbolId)> isPlaced, function_ref<void(Tie)> tie) {
  for (const Constraint &constraint : constraints) {
    if (strengthOf(constraint.reason, policy) == Strength::None)
      continue;
    SymbolId first = noSymbol;
    for (SymbolId symbol : make_filter_range(constraint.symbols, isPlaced)) {
      if (first == noSymbol)
        first = symbol;
      else
        tie({first, symbol, constraint.reason});
    }
  }
}

void TiedSets::add(Tie tie) {
  // `IntEqClasses::join` shortens the paths that it walks, which `findLeader` alone would not.
  bool isNew = sets.findLeader(tie.first) != sets.findLeader(tie.second);
  sets.join(tie.first, tie.second);
  if (isNew)
    ties.push_back(tie);
}

} // namespace kerf
