#include "index/LayoutBuilder.h"

using namespace llvm;

namespace kerf {
namespace {

// AMDGPU's back end knows more of a defined variable than of a declared one:
//
//   store i32 %n, ptr @count       With the size of @count, alias analysis sees that the store
//   load <16 x i32>, ptr %p        cannot touch the load, which stays in scalar registers.
//
//   memcpy(%p, @text, 16)          With the value of @text, this becomes stores of immediates.
//
// So a piece that only declares a variable is given its size, and its value if it may read it. A
// large value is repeated only for the code that can fold it, since every copy costs time.

constexpr uint64_t largestSmallValue = 4096;

/// Returns whether the symbol is, or is an alias of, a variable whose size the whole module knows.
bool hasKnownSize(const Index &index, SymbolId id) {
  SymbolId variable = index.variableBehind(id);
  return variable != noSymbol && index[variable].isDefinedForLinker() &&
         !index[variable].isInterposable && !index[id].isInterposable && !index[id].hasFunctionType;
}

bool isSmall(const Symbol &variable) {
  return variable.hasBlankValue || variable.bytes <= largestSmallValue;
}

/// Turns the declarations of variables in `piece` into `Form::KnownValue` or `Form::KnownSize`,
/// where that can bear on its code. The value of a table is shown only if `mayDeclare` allows all
/// that the table points to, which is then added to the piece. Leaves the members unsorted.
void showVariables(PieceLayout &piece, const Index &index,
                   function_ref<bool(SymbolId)> mayDeclare) {
  struct Read {
    SymbolId variable;
    /// The offset may be known, so that even a large value, or a table's entry, can be folded.
    bool isFixed;
  };
  std::vector<Read> reads;
  DenseMap<SymbolId, size_t> places;
  bool accessesMemory = false;
  for (auto [place, member] : enumerate(piece.members)) {
    if (member.form != Form::PrivateCopy)
      places[member.symbol] = place;
    if (!member.isDefined())
      continue;
    const Symbol &symbol = index[member.symbol];
    accessesMemory |= symbol.accessesMemory;
    for (SymbolId variable : symbol.loads)
      reads.push_back({variable, true});
    for (SymbolId variable : symbol.indexedLoads)
      reads.push_back({variable, false});
  }

  while (!reads.empty()) {
    auto [id, isFixed] = reads.back();
    reads.pop_back();
    const Symbol &symbol = index[id];

    Form &form = piece.members[places.at(id)].form;
    if (form != Form::Declaration || !symbol.hasFinalValue() || !symbol.isDefinedForLinker() ||
        !symbol.section.empty() || (!isFixed && (!isSmall(symbol) || !symbol.addresses.empty())) ||
        !symbol.neighbours.empty() || !all_of(symbol.addresses, mayDeclare))
      continue;
    form = Form::KnownValue;
    for (SymbolId target : symbol.addresses) {
      if (places.try_emplace(target, piece.members.size()).second)
        piece.members.push_back({target, Form::Declaration});
      reads.push_back({target, true});
    }
  }

  for (Member &member : piece.members)
    if (accessesMemory && member.form == Form::Declaration && hasKnownSize(index, member.symbol))
      member.form = Form::KnownSize;
}

} // namespace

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
