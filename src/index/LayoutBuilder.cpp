#include "index/LayoutBuilder.h"

#include "index/ShownVariables.h"

using namespace llvm;

namespace kerf {

void LayoutBuilder::add(Member member) {
  uint32_t &last = (member.form == Form::PrivateCopy ? copiedTo : addedTo)[member.symbol];
  if (std::exchange(last, current) != current)
    piece.members.push_back(member);
}

void LayoutBuilder::addCallee(SymbolId callee) {
  add({callee, rules.formOfCallee ? rules.formOfCallee(callee) : rules.formOf(callee)});
  if (rules.addsAliasTargets)
    addAddress(index.resolve(callee));
}

void LayoutBuilder::addEntry(uint32_t entry) {
  piece.listEntries.push_back(entry);
  for (SymbolId symbol : index.listEntries[entry].symbols)
    addAddress(symbol);
}

void LayoutBuilder::addReferences(Member member) {
  const Symbol &symbol = index[member.symbol];
  // The copy of an alias serves only calls, so it stands for the copy of its target.
  if (member.form == Form::PrivateCopy && symbol.isAlias())
    return addCallee(symbol.addresses.front());

  if (member.isDefined()) {
    for (SymbolId callee : symbol.calls)
      addCallee(callee);
    for (SymbolId used : symbol.addresses)
      addAddress(used);
    for (SymbolId named : symbol.mentions)
      if (!rules.addsMention || rules.addsMention(named))
        addAddress(named);
    if (!symbol.assembly.empty() && piece.assembly.empty())
      piece.assembly = index.repeatableAssembly;
  }
  for (uint32_t entry : symbol.listedIn)
    if (ListKind kind = index.listEntries[entry].kind;
        rules.bringsEntries ? rules.bringsEntries(member, kind)
                            : member.form == Form::Definition && kind == ListKind::Used)
      addEntry(entry);
}

PieceLayout LayoutBuilder::complete(PieceLayout start, bool hasModuleAssembly) {
  ++current;
  std::vector<Member> members = std::exchange(start.members, {});
  std::vector<uint32_t> entries = std::exchange(start.listEntries, {});
  piece = std::move(start);
  for (Member member : members)
    add(member);
  for (uint32_t entry : entries)
    addEntry(entry);
  if (hasModuleAssembly) {
    piece.assembly = index.assembly;
    for (SymbolId named : index.assemblySymbols)
      addAddress(named);
  }

  for (size_t next = 0; next < piece.members.size();)
    addReferences(piece.members[next++]);
  if (rules.mayDeclare)
    showVariables(piece, index, rules.mayDeclare);
  llvm::sort(piece.members);
  llvm::sort(piece.listEntries);
  return std::move(piece);
}

std::vector<uint32_t> findListEntries(const Index &index,
                                      function_ref<bool(const ListEntry &)> wanted) {
  std::vector<uint32_t> places;
  for (auto [place, entry] : enumerate(index.listEntries))
    if (wanted(entry))
      places.push_back(place);
  return places;
}

} // namespace kerf
