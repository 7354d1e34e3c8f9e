#include "plan/GroupLayout.h"

#include "index/Completeness.h"
#include "index/LayoutBuilder.h"
#include "plan/OpenMpRuntime.h"
#include "plan/SharedCallees.h"

using namespace llvm;

namespace kerf {
namespace {

class GroupLayoutPolicy {
public:
  GroupLayoutPolicy(const Index &index, const Target &target, const Grouping &grouping);

  /// The piece defines the group's symbols, and the constants that are `demanded`.
  void add(const Group &group, ArrayRef<SymbolId> demanded = {});
  Symbols constantsOnDemand() const;
  /// Is called once all pieces are added.
  void finish();

  Layout layout;

private:
  LayoutRules rules();
  void finish(Member &member) const;
  void keepCopiesAlike();

  const Index &index;
  const Target &target;
  const Grouping &grouping;
  LayoutBuilder builder{index, rules()};
  bool isVariables = false;
  /// This tells for each variable whether a group other than its own refers to it.
  std::vector<bool> usedElsewhere;
  /// This counts the functions and variables in each comdat.
  StringMap<unsigned> comdatSizes;
};

GroupLayoutPolicy::GroupLayoutPolicy(const Index &index, const Target &target,
                                     const Grouping &grouping)
    : index(index), target(target), grouping(grouping), usedElsewhere(index.symbols.size()) {
  layout.sortsByFirstUse = true;
  layout.linksRepeats = grouping.rules.isUnoptimized;
  std::vector<const Group *> homes(index.symbols.size());
  for (const Group &group : concat<const Group>(grouping.groups, ArrayRef(grouping.variables)))
    for (SymbolId id : group.symbols)
      homes[id] = &group;

  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    // A front end's module has dead code, whose variables the whole module would still export.
    if (grouping.sharing[id] == Sharing::Dead && !grouping.rules.isUnoptimized)
      continue;
    for (SymbolId used : symbol.references())
      if (homes[used] != homes[id] && index[used].isVariable())
        usedElsewhere[used] = true;
    if (!symbol.comdat.empty() && !symbol.isIndirect())
      ++comdatSizes[symbol.comdat];
    if (grouping.sharing[id] == Sharing::OnDemand || endsLocal(index, grouping, id))
      layout.promoteUntilMerged(index, id, symbol.name);
    // Such a constant is copied only into pieces that are joined as IR, and has one address there.
    if (grouping.rules.endsInBitcode && grouping.sharing[id] == Sharing::Copied &&
        symbol.isLocal() && symbol.isVariable() && symbol.isConstant && !symbol.hasUnnamedAddress)
      layout.promoted[id] = linkedCopyPrefix.str() + symbol.name;
  }
}

LayoutRules GroupLayoutPolicy::rules() {
  LayoutRules rules{.formOf = [this](SymbolId id) {
    Sharing sharing = grouping.sharing[id];
    if (sharing == Sharing::OnDemand && isVariables)
      return Form::Definition;
    if (isCopied(sharing))
      return Form::Repeat;
    bool showsValue = sharing == Sharing::KnownValue || sharing == Sharing::OnDemand;
    return showsValue ? Form::KnownValue : Form::Declaration;
  }};
  // The grouping has already decided which values are shown.
  if (target.seesVariables)
    rules.mayDeclare = [](SymbolId) { return false; };
  return rules;
}

void GroupLayoutPolicy::finish(Member &member) const {
  const Symbol &symbol = index[member.symbol];
  Sharing sharing = grouping.sharing[member.symbol];
  if (member.form == Form::Definition) {
    // The optimizer may drop an exported variable that it sees no use of.
    member.escapes = grouping.rules.mayInternalize &&
                     (usedElsewhere[member.symbol] || sharing == Sharing::OnDemand);
    member.leavesComdat = !grouping.rules.isUnoptimized && symbol.isLocal() &&
                          sharing != Sharing::OnDemand && comdatSizes.lookup(symbol.comdat) == 1;
  }
  // Other pieces reach the same memory, so the optimizer must not think that it sees every use.
  member.escapes |= sharing == Sharing::Copied && isLaidOutLds(symbol, target);
  member.renamable = target.mergesObjects && symbol.isLocal() && !symbol.namedInAssembly &&
                     !symbol.isEntryPoint() && !symbol.name.starts_with("llvm.") &&
                     symbol.section.empty() &&
                     !(grouping.rules.endsInBitcode && layout.promoted.contains(member.symbol));
  // The order of a group's own functions bears on inlining, and on the registers of a cycle.
  member.movable = member.form == Form::Repeat || (!symbol.isFunction() && member.renamable);
}

void GroupLayoutPolicy::add(const Group &group, ArrayRef<SymbolId> demanded) {
  isVariables = &group == &grouping.variables;
  PieceLayout start{.emptiesPrintfTable = !group.isMain, .describesConstants = isVariables};
  for (SymbolId id : concat<const SymbolId>(group.symbols, demanded))
    start.members.push_back({id, Form::Definition});
  if (grouping.rules.copiesRuntime && !isVariables)
    for (SymbolId id : findRuntimeHelpers(index))
      start.members.push_back({id, Form::Repeat});
  // Only OpenMP's front end reads this table, which lists every kernel.
  if (grouping.rules.copiesRuntime && !isVariables)
    start.omittedMetadata.emplace_back("omp_offload.info");
  if (group.isMain)
    start.listEntries =
        findListEntries(index, [](const ListEntry &entry) { return entry.kind != ListKind::Used; });
  if (!isVariables)
    append_range(start.omittedMetadata, objectMetadata);

  layout.pieces.push_back(builder.complete(std::move(start), group.isMain));
}

/// Sees to it that a large local function which several pieces copy is inlined no more readily than
/// in the whole module. Pieces that are joined as IR also end with one copy of it, and of any LDS.
void GroupLayoutPolicy::keepCopiesAlike() {
  std::vector<unsigned> copies(index.symbols.size());
  for (const PieceLayout &piece : layout.pieces)
    for (Member member : piece.members)
      copies[member.symbol] += member.form == Form::Repeat;
  for (PieceLayout &piece : layout.pieces) {
    for (Member member : piece.members) {
      const Symbol &symbol = index[member.symbol];
      if (copies[member.symbol] < 2 || !symbol.isLocal())
        continue;
      if (grouping.rules.endsInBitcode && (symbol.mayStayOutOfLine() || symbol.isWorkGroupMemory()))
        layout.promoted[member.symbol] = linkedCopyPrefix.str() + symbol.name;
      else if (!symbol.isNoInline &&
               (grouping.rules.isUnoptimized ? symbol.mayStayOutOfLine()
                                             : symbol.instructions > mostCopiedInstructions))
        piece.calledElsewhere.push_back(member.symbol);
    }
  }
}

void GroupLayoutPolicy::finish() {
  if (grouping.rules.isUnoptimized || grouping.rules.untying != Untying::None)
    keepCopiesAlike();
  for (PieceLayout &piece : layout.pieces)
    for (Member &member : piece.members)
      finish(member);
}

Symbols GroupLayoutPolicy::constantsOnDemand() const {
  return Symbols(make_filter_range(
      index.ids(), [&](SymbolId id) { return grouping.sharing[id] == Sharing::OnDemand; }));
}

} // namespace

Expected<Layout> layOutGroups(const Index &index, const Target &target, const Grouping &grouping) {
  GroupLayoutPolicy policy(index, target, grouping);
  for (const Group &group : grouping.groups)
    policy.add(group);
  // Which constants will be demanded is not known yet, so the check sees them all defined.
  policy.add(grouping.variables, policy.constantsOnDemand());
  policy.finish();
  if (Error error = checkLinkedPieces(index, policy.layout))
    return error;
  policy.layout.pieces.pop_back();
  return std::move(policy.layout);
}

Layout layOutVariables(const Index &index, const Target &target, const Grouping &grouping,
                       const StringSet<> &demanded) {
  GroupLayoutPolicy policy(index, target, grouping);
  Symbols constants = policy.constantsOnDemand();
  erase_if(constants, [&](SymbolId id) { return !demanded.contains(index[id].unescapedName()); });
  policy.add(grouping.variables, constants);
  policy.finish();
  for (SymbolId id : index.ids())
    if (index[id].isVariable() && !binary_search(constants, id) &&
        is_contained({Sharing::Dead, Sharing::OnDemand}, grouping.sharing[id]))
      policy.layout.pieces.front().droppedVariables.push_back(id);
  return std::move(policy.layout);
}

} // namespace kerf
