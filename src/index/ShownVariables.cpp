// AMDGPU's back end knows more of a defined variable than of a declared one:
//
//   store i32 %n, ptr @count       With the size of @count, alias analysis sees that the store
//   load <16 x i32>, ptr %p        cannot touch the load, which stays in scalar registers.
//
//   memcpy(%p, @text, 16)          With the value of @text, this becomes stores of immediates.
//
// So a piece that only declares a variable is given its size, and its value if it may read it. A
// large value is repeated only for the code that can fold it, since every copy costs time.

#include "index/ShownVariables.h"

using namespace llvm;

namespace kerf {
namespace {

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

} // namespace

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

} // namespace kerf
