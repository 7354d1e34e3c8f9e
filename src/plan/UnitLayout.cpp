#include "plan/UnitLayout.h"

#include "index/EmissionOrder.h"
#include "index/LayoutBuilder.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint32_t noUnit = UINT32_MAX;

class UnitLayoutPolicy {
public:
  UnitLayoutPolicy(const Index &index, const Target &target, ArrayRef<Unit> units,
                   const Symbols &compiled)
      : index(index), target(target), units(units), compiled(compiled),
        homes(index.symbols.size(), noUnit), renamable(homes.size()) {}

  UnitLayout layOut();

private:
  std::vector<bool> findKeptLocals() const;
  void promoteLocals();
  LayoutRules rules() const;
  PieceLayout startUnit(const Unit &unit) const;
  UnitCalls describeCalls(uint32_t number) const;

  const Index &index;
  const Target &target;
  ArrayRef<Unit> units;
  const Symbols &compiled;
  /// These two are indexed by symbol.
  std::vector<uint32_t> homes;
  std::vector<bool> renamable;
  Layout layout;
};

/// Most local symbols are promoted even if no other unit needs them, so that a new use changes no
/// key. These are not: a kernel's linkage goes into its descriptor's, and ptxas does more for
/// shared memory and for a function while these are local.
std::vector<bool> UnitLayoutPolicy::findKeptLocals() const {
  std::vector<bool> kept;
  for (const Symbol &symbol : index.symbols)
    kept.push_back(symbol.isWorkGroupMemory() || (symbol.isFunction() && !target.mergesObjects));
  for (SymbolId id : index.ids())
    if (homes[id] != noUnit)
      for (SymbolId used : index[id].references())
        kept[used] = kept[used] && homes[used] == homes[id];
  for (SymbolId id : index.ids())
    kept[id] = kept[id] || index[id].isKernel();
  return kept;
}

void UnitLayoutPolicy::promoteLocals() {
  std::vector<bool> kept = findKeptLocals();
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (homes[id] == noUnit || kept[id] || !symbol.isLocal())
      continue;
    StringRef stem = symbol.name.empty() ? "__unnamed" : symbol.unescapedName();
    auto isFree = [&](StringRef name) {
      SymbolId owner = index.find(name);
      return (owner == noSymbol || owner == id) && !layout.localNames.contains(name);
    };
    std::string name = target.externalName(stem);
    for (size_t number = layout.localNames.size(); !isFree(name); ++number)
      name = target.externalName(stem + "." + utostr(number));
    layout.promoteUntilMerged(index, id, std::move(name));
    renamable[id] = target.mergesObjects && !symbol.isEntryPoint() && !symbol.namedInAssembly;
  }
}

LayoutRules UnitLayoutPolicy::rules() const {
  LayoutRules rules{.formOf =
                        [this](SymbolId id) {
                          return isRepeatedInUnits(index[id], target) ? Form::Repeat
                                                                      : Form::Declaration;
                        },
                    .addsAliasTargets = true};
  if (target.seesVariables)
    rules.mayDeclare = [this](SymbolId id) {
      return !index[id].isDefinition || (homes[id] != noUnit && !index[id].isWorkGroupMemory());
    };
  return rules;
}

PieceLayout UnitLayoutPolicy::startUnit(const Unit &unit) const {
  PieceLayout piece{.emptiesPrintfTable = !unit.isMain, .hasAllDebugInfo = unit.isMain};
  for (SymbolId id : unit.symbols) {
    piece.members.push_back({.symbol = id, .form = Form::Definition, .leavesComdat = true});
    if (index[id].hasBody())
      piece.functionOrder.push_back(id);
  }
  if (!unit.isMain) {
    append_range(piece.omittedMetadata, objectMetadata);
    return piece;
  }
  piece.listEntries = findListEntries(
      index, [](const ListEntry &entry) { return entry.kind == ListKind::Constructors; });
  // The back end would make the kernel that runs the constructors again, unless it is declared.
  for (uint32_t entry : piece.listEntries)
    if (SymbolId kernel = target.kernelOfList(index, index[index.listEntries[entry].list].name);
        kernel != noSymbol)
      piece.members.push_back({kernel, Form::Declaration});
  return piece;
}

UnitCalls UnitLayoutPolicy::describeCalls(uint32_t number) const {
  UnitCalls calls;
  for (SymbolId id : units[number].symbols) {
    const Symbol &symbol = index[id];
    // This is the rule of `TargetFrameLowering::isSafeForNoCSROpt`.
    if (symbol.isCallable() && symbol.isLocal() && symbol.isNoRecurse && symbol.isExact &&
        !symbol.escapes() && !symbol.aliased && !symbol.tailCalled)
      calls.savingNothing.push_back(id);
    for (SymbolId callee : symbol.calls)
      if ((index[callee].hasBody() && homes[callee] != number && homes[callee] != noUnit) ||
          binary_search(compiled, callee))
        calls.callees.push_back(callee);
  }
  normalize(calls.callees);
  normalize(calls.savingNothing);
  return calls;
}

UnitLayout UnitLayoutPolicy::layOut() {
  for (auto [number, unit] : enumerate(units))
    for (SymbolId id : unit.symbols)
      homes[id] = number;
  layout.givenNames = nameUnnamedSymbols(index);
  promoteLocals();

  LayoutBuilder builder(index, rules());
  std::vector<UnitCalls> calls;
  for (auto [number, unit] : enumerate(units)) {
    PieceLayout &piece = layout.pieces.emplace_back(builder.complete(startUnit(unit), unit.isMain));
    for (Member &member : piece.members)
      member.renamable = renamable[member.symbol];
    calls.push_back(target.countsCallees ? describeCalls(number) : UnitCalls());
  }
  return {std::move(layout), std::move(calls)};
}

} // namespace

UnitLayout layOutUnits(const Index &index, const Target &target, ArrayRef<Unit> units,
                       const Symbols &compiled) {
  return UnitLayoutPolicy(index, target, units, compiled).layOut();
}

} // namespace kerf
