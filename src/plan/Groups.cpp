// Divides a program so that the optimizer learns as much from each group as from the whole.
//
// What it learns, it learns of local symbols, by seeing all their uses: that a variable is never
// written, or never read; that LDS can be dropped or split; that an argument is always 4. A split
// that makes such a symbol external loses those facts, and kernels then use other resources. So
// here no use of a local symbol leaves its group, unless there is nothing to learn from the uses:
//
//   kernel a -> @tile (LDS) <- kernel b        one group
//   kernel c -> @table (constant) <- kernel d  two groups; each sees the value
//
// A group's IR then has every fact that bears on its code, and is all that its key needs. Only a
// large group is untied further: its kernels get copies of their LDS, and a function that many of
// them call, or that only a table reaches, may leave it. For that see `SharedCallees.cpp`.
//
// Before the optimizer has run, all kernels share inline functions. There a function of any size is
// copied, with the LDS and the constants that it uses, and only state ties kernels together.

#include "plan/Groups.h"

#include "index/Graph.h"
#include "plan/OpenMpRuntime.h"
#include "plan/SharedCallees.h"
#include "plan/Stages.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint64_t mostCopiedBytes = 256, mostKnownBytes = 64 << 10;

class GroupPolicy {
public:
  GroupPolicy(const Index &index, const Target &target, const GroupRules &rules)
      : index(index), target(target), rules(rules), main(assemblyOf(index)), live(main),
        pinned(main + 1), tied(main + 1), sharing(main, Sharing::Dead) {}

  Grouping formOne();
  /// The functions that are `inLargeGroup` may be untied. That list may be empty.
  Grouping formMany(std::vector<bool> inLargeGroup = {}, ParameterFinder findParameters = nullptr);

private:
  bool isRuntimes(SymbolId id) const { return rules.copiesRuntime && !usersOwn[id]; }
  /// The function's address may reach another kernel.
  bool mayBeCalledElsewhere(SymbolId id) const {
    return index[id].escapes() && !(rules.copiesRuntime && isOutlined(index[id]));
  }
  void markLive();
  std::optional<Constraint> findIndirectCalls() const;
  void pin(ArrayRef<Constraint> constraints);
  bool endsInText() const {
    return rules.isUnoptimized && !rules.endsInBitcode && target.joinsCopies;
  }
  bool isCopiedBeforeOptimizing(SymbolId id) const;
  bool isCopiedWithRuntime(SymbolId id) const;
  Sharing sharingOfVariable(SymbolId id) const;
  bool isOpaque(const Symbol &symbol) const;
  void classify();
  void copySmallFunctions();
  void copyHelpers();
  void copyLds(const std::vector<bool> &candidates);
  void untie(std::vector<bool> candidates, ParameterFinder findParameters);
  void keepLiteralsWithOnlyUser();
  void tieUsers();
  Grouping collect();

  const Index &index;
  const Target &target;
  const GroupRules &rules;
  /// This id stands for what the module has only once.
  SymbolId main;
  /// A pinned symbol has one definition, in the group that it is tied to.
  std::vector<bool> live, pinned;
  std::vector<bool> usersOwn = rules.copiesRuntime ? findUsersOwn(index) : std::vector<bool>();
  TiedSets tied;
  std::vector<Sharing> sharing;
  Symbols indirectTargets;
  DenseMap<SymbolId, Parameters> parameters;
  DenseMap<SymbolId, CalleeStage> stages;
};

void GroupPolicy::markLive() {
  DenseMap<StringRef, Symbols> comdats;
  std::vector<SymbolId> reached(index.assemblySymbols.begin(), index.assemblySymbols.end());
  for (const ListEntry &entry : index.listEntries)
    append_range(reached, entry.symbols);
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!symbol.comdat.empty())
      comdats[symbol.comdat].push_back(id);
    if (symbol.isDefinition && !symbol.isDiscardableIfUnused() && !symbol.isList())
      reached.push_back(id);
  }

  if (rules.copiesRuntime)
    append_range(reached, findRuntimeHelpers(index));

  while (!reached.empty()) {
    SymbolId id = reached.back();
    reached.pop_back();
    if (live[id])
      continue;
    live[id] = true;
    append_range(reached, index[id].references());
    // As in `GlobalDCEPass`, a comdat is kept or dropped as a whole.
    if (!index[id].comdat.empty())
      append_range(reached, std::exchange(comdats[index[id].comdat], {}));
  }
}

/// A kernel's registers and LDS cover only those targets of its indirect calls that are in its
/// module. A function in another object may call back, and so does the kernel that runs
/// constructors.
std::optional<Constraint> GroupPolicy::findIndirectCalls() const {
  Constraint all{Reason::IndirectCall, {main}};
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (live[id] && !isRuntimes(id) &&
        (symbol.hasIndirectCall() || !symbol.looseCalls.empty() || index.callsUndefined(symbol)))
      all.symbols.push_back(id);
  }
  auto isConstructor = [](const ListEntry &entry) { return entry.kind == ListKind::Constructors; };
  if (all.symbols.size() == 1 && none_of(index.listEntries, isConstructor))
    return std::nullopt;
  size_t callers = all.symbols.size();
  for (SymbolId id : index.ids())
    if (index[id].isCallable() && (mayBeCalledElsewhere(id) || !index[id].isLocal()))
      all.symbols.push_back(id);
  if (all.symbols.size() > callers || !rules.isUnoptimized)
    return all;
  return std::nullopt;
}

void GroupPolicy::pin(ArrayRef<Constraint> constraints) {
  auto nodeOf = [&](SymbolId id) { return isModuleWide(index, id) ? main : id; };
  forEachTie(
      constraints, Policy::Groups,
      [&](SymbolId id) { return nodeOf(id) == main || (live[id] && index[id].isDefinition); },
      [&](Tie tie) {
        tie = {nodeOf(tie.first), nodeOf(tie.second), tie.reason};
        pinned[tie.first] = pinned[tie.second] = true;
        tied.add(tie);
      });
  // A list, assembly or a section would show that there are copies of these.
  for (SymbolId id : index.ids())
    if (!index[id].listedIn.empty() || index[id].namedInAssembly || !index[id].section.empty())
      pinned[id] = true;
}

/// Each kernel has its own LDS anyway. The copies of any other variable become one again when the
/// pieces are joined: by their linkage, or, if they are local and joined as IR, by name and value.
bool GroupPolicy::isCopiedBeforeOptimizing(SymbolId id) const {
  const Symbol &variable = index[id];
  if (pinned[id] || variable.name.empty() || !variable.references().empty())
    return false;
  uint64_t mostBytes = variable.isWorkGroupMemory() ? UINT64_MAX
                       : variable.hasFinalValue()   ? mostKnownBytes
                                                    : mostCopiedBytes;
  return variable.bytes <= mostBytes &&
         (variable.linkage == Linkage::LinkOnceOdr ||
          (variable.isLocal() &&
           (variable.isWorkGroupMemory() ||
            (variable.hasFinalValue() && (rules.endsInBitcode || endsInText())))));
}

/// The constants without a name describe places in the source to the runtime.
bool GroupPolicy::isCopiedWithRuntime(SymbolId id) const {
  const Symbol &variable = index[id];
  if (pinned[id] || !variable.isVariable())
    return false;
  if (variable.isWorkGroupMemory())
    return !variable.holdsNamedBarrier;
  return variable.isLocal() && variable.hasFinalValue() &&
         (isRuntimes(id) || (variable.name.empty() && variable.hasUnnamedAddress)) &&
         all_of(variable.references(), [&](SymbolId used) {
           return index[used].references().empty() && isCopiedWithRuntime(used);
         });
}

Sharing GroupPolicy::sharingOfVariable(SymbolId id) const {
  const Symbol &variable = index[id];
  if ((rules.isUnoptimized && isCopiedBeforeOptimizing(id)) ||
      (rules.copiesRuntime && isCopiedWithRuntime(id)) || isLaidOutLds(variable, target))
    return Sharing::Copied;
  // The optimizer may align a variable further, but only if it has the definition.
  if (endsInText() && !variable.isDiscardableIfUnused() && !variable.name.empty() &&
      variable.references().empty() && (variable.hasBlankValue || variable.bytes <= mostKnownBytes))
    return Sharing::Repeated;
  if (target.isPerPiece(variable) || variable.isWorkGroupMemory() ||
      (!variable.isLocal() && (variable.isDiscardableIfUnused() || variable.name.empty())))
    return Sharing::Tied;
  if (!variable.hasFinalValue())
    return variable.isLocal() ? Sharing::Tied : Sharing::Declared;
  // A load from a table of addresses may fold into a reference to any of them.
  if (!variable.references().empty() || variable.bytes > mostKnownBytes)
    return Sharing::Tied;
  if (!variable.isLocal())
    return Sharing::KnownValue;
  if (pinned[id])
    return Sharing::Tied;
  // Even an `unnamed_addr` constant has one address: it may be merged with another, but not copied.
  // Only kerf's own merge can make the symbol local again.
  return target.mergesObjects && !variable.name.empty() ? Sharing::OnDemand : Sharing::Tied;
}

/// The optimizer learns nothing from a function that the link may replace, such as HIP's
/// `__assert_fail`, so only a back end needs to see it with its callers.
bool GroupPolicy::isOpaque(const Symbol &symbol) const {
  return rules.endsInBitcode && !rules.mayInternalize && symbol.isCallable() &&
         symbol.linkage == Linkage::WeakAny && !symbol.name.empty();
}

void GroupPolicy::classify() {
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!live[id])
      continue;
    // A table of kernels, such as clang makes of those that the host names, ties none of them.
    if (!symbol.isDefinition || isOpaque(symbol) ||
        (symbol.isEntryPoint() && !symbol.name.empty() && !symbol.isDiscardableIfUnused()))
      sharing[id] = Sharing::Declared;
    else
      sharing[id] = symbol.isVariable() ? sharingOfVariable(id) : Sharing::Tied;
  }
}

/// Callees are decided first. A function in a cycle refers to one that is still tied, and so stays
/// tied.
void GroupPolicy::copySmallFunctions() {
  std::vector<uint64_t> sizes(index.symbols.size());
  Components components = findComponents(graphOfCalls(index));
  for (SymbolId id : reverse(components.order)) {
    const Symbol &symbol = index[id];
    if (!symbol.hasBody() || !live[id] || pinned[id] || !symbol.isLocal() || symbol.escapes() ||
        symbol.isNoInline)
      continue;
    auto isTied = [&](SymbolId used) { return sharing[used] == Sharing::Tied; };
    auto isKernel = [&](SymbolId callee) {
      return sharing[callee] == Sharing::Declared && index[callee].isDefinition;
    };
    sizes[id] = symbol.instructions;
    for (SymbolId callee : symbol.calls)
      sizes[id] += sizes[callee];
    if (sizes[id] <= mostCopiedInstructions && none_of(symbol.references(), isTied) &&
        none_of(symbol.calls, isKernel))
      sharing[id] = Sharing::Copied;
  }
}

/// A function is copied unless it must exist only once, or reaches something that must. A copy in
/// an object must be local, since its kernels have been fitted to it and to no other.
void GroupPolicy::copyHelpers() {
  Graph uses(index.symbols.size());
  std::vector<bool> isSingle(uses.size()), needsOwnLds(uses.size(), true);
  // In text any one copy of an exported function serves all, unless it uses its piece's own LDS.
  if (endsInText()) {
    for (SymbolId id : index.ids())
      needsOwnLds[id] = index[id].isWorkGroupMemory() && index[id].isLocal();
    needsOwnLds = findReaching(graphOfUses(index), needsOwnLds);
  }
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (sharing[id] != Sharing::Tied)
      continue;
    append_range(uses[id].needs, symbol.references());
    isSingle[id] = !symbol.isCallable() || pinned[id] || mayBeCalledElsewhere(id) ||
                   symbol.name.empty() ||
                   (rules.endsInBitcode ? symbol.linkage == Linkage::External
                                        : !symbol.isLocal() && needsOwnLds[id]) ||
                   any_of(symbol.calls, [&](SymbolId callee) { return index[callee].isKernel(); });
  }
  std::vector<bool> staysTied = findReaching(uses, isSingle);
  for (SymbolId id : index.ids())
    if (sharing[id] == Sharing::Tied && !staysTied[id])
      sharing[id] = index[id].isDiscardableIfUnused() ? Sharing::Copied : Sharing::Repeated;
}

/// Each kernel has its own LDS at run time, and its group has all the code that it can reach and
/// that uses any.
void GroupPolicy::copyLds(const std::vector<bool> &candidates) {
  std::vector<bool> isInData(index.symbols.size());
  for (SymbolId id : index.ids())
    if (live[id] && !index[id].isFunction())
      for (SymbolId used : index[id].references())
        isInData[used] = true;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (candidates[id] && !isInData[id] && symbol.isWorkGroupMemory() && symbol.isLocal() &&
        symbol.hasBlankValue && !symbol.holdsNamedBarrier)
      sharing[id] = Sharing::Copied;
  }
}

void GroupPolicy::untie(std::vector<bool> candidates, ParameterFinder findParameters) {
  for (SymbolId id : index.ids())
    candidates[id] = candidates[id] && !pinned[id];
  copyLds(candidates);
  if (findParameters)
    parameters = findParameters(live);
  untieCallees({index, target, rules, std::move(candidates), parameters}, sharing);
  for (SymbolId id : index.ids())
    if (!isSharedCallee(sharing[id]))
      parameters.erase(id);
}

/// A literal that only one group will ever see can stay local there, and out of the variables' key.
void GroupPolicy::keepLiteralsWithOnlyUser() {
  std::vector<SymbolId> users(index.symbols.size(), noSymbol);
  for (SymbolId id : index.ids()) {
    if (!live[id])
      continue;
    for (SymbolId used : index[id].references())
      users[used] = !isCopied(sharing[id]) && is_contained({noSymbol, id}, users[used]) ? id : main;
  }
  for (SymbolId id : index.ids())
    if (sharing[id] == Sharing::OnDemand && users[id] < main && index[id].hasUnnamedAddress &&
        index[id].bytes <= mostCopiedBytes)
      sharing[id] = Sharing::Copied;
}

void GroupPolicy::tieUsers() {
  for (SymbolId id : rules.together)
    tied.add({rules.together.front(), id, Reason::SharedSymbol});
  for (SymbolId id : index.ids()) {
    if (!live[id])
      continue;
    for (SymbolId callee : index[id].calls)
      if (index[callee].isDefinition && !isCopied(sharing[callee]) &&
          !isSharedCallee(sharing[callee]) && !isOpaque(index[callee]))
        tied.add({id, callee, Reason::SharedCallee});
    for (SymbolId used : index[id].references())
      if (sharing[used] == Sharing::Tied)
        tied.add({id, used, Reason::SharedSymbol});
  }
}

Grouping GroupPolicy::collect() {
  IntEqClasses &sets = tied.sets;
  sets.compress();
  std::vector<Group> candidates(sets.getNumClasses());
  candidates[sets[main]].isMain = true;
  for (SymbolId id : index.ids())
    if (index[id].isDefinition &&
        !is_contained({Sharing::Dead, Sharing::Copied, Sharing::OnDemand}, sharing[id]))
      candidates[sets[id]].add(index, id);
  for (Tie tie : tied.ties)
    candidates[sets[tie.first]].ties.push_back(tie);
  for (auto [callee, stage] : stages) {
    candidates[sets[callee]].stage = stage.number;
    candidates[sets[callee]].chainLength = stage.chainLength;
  }

  Grouping grouping{.rules = rules,
                    .sharing = std::move(sharing),
                    .indirectTargets = std::move(indirectTargets),
                    .parameters = std::move(parameters)};
  for (Group &group : candidates) {
    if (group.functions) {
      grouping.groups.push_back(std::move(group));
    } else {
      append_range(grouping.variables.symbols, group.symbols);
      append_range(grouping.variables.ties, group.ties);
      grouping.variables.isMain |= group.isMain;
    }
  }
  llvm::sort(grouping.variables.symbols);
  return grouping;
}

Grouping GroupPolicy::formOne() {
  Constraint all{Reason::WholeModule, {main}};
  for (SymbolId id : index.ids()) {
    if (!index[id].isList()) {
      live[id] = true;
      sharing[id] = index[id].isDefinition ? Sharing::Tied : Sharing::Declared;
      all.symbols.push_back(id);
    }
  }
  pin(all);
  return collect();
}

Grouping GroupPolicy::formMany(std::vector<bool> inLargeGroup, ParameterFinder findParameters) {
  markLive();
  std::vector<Constraint> constraints = target.findConstraints(index);
  // The target of an indirect call may yet become a shared callee.
  Constraint targets{Reason::IndirectCall, {main}};
  if (auto calls =
          target.countsCallees && !rules.endsInBitcode ? findIndirectCalls() : std::nullopt) {
    auto mayWait = [&](SymbolId id) {
      return !inLargeGroup.empty() && id != main && index[id].isIndirectTarget();
    };
    copy_if(calls->symbols, std::back_inserter(targets.symbols), mayWait);
    erase_if(calls->symbols, mayWait);
    constraints.push_back(std::move(*calls));
  }
  pin(constraints);
  classify();
  if (rules.isUnoptimized || rules.copiesRuntime)
    copyHelpers();
  else
    copySmallFunctions();
  if (!inLargeGroup.empty())
    untie(std::move(inLargeGroup), findParameters);
  auto isApart = [&](SymbolId id) { return id != main && isSharedCallee(sharing[id]); };
  copy_if(targets.symbols, std::back_inserter(indirectTargets), isApart);
  erase_if(targets.symbols, isApart);
  pin(targets);
  keepLiteralsWithOnlyUser();
  tieUsers();
  if (any_of(sharing, isSharedCallee))
    stages = findStages(index, sharing, indirectTargets, tied);
  return collect();
}

} // namespace

StringRef Group::name(const Index &index) const {
  auto rank = [&](SymbolId id) { return !index[id].hasBody() ? 2 : !index[id].isEntryPoint(); };
  return functions ? StringRef(index[std::ranges::min(symbols, {}, rank)].name) : variablesName;
}

StringRef reasonForOneGroup(const Index &index, const Target &target) {
  if (StringRef reason = target.reasonToStayWhole(index); !reason.empty())
    return reason;
  for (StringRef name : index.intrinsics.keys())
    if (name.starts_with("llvm.type.") || name == "llvm.public.type.test")
      return "devirtualization needs all kernels";
  for (const Symbol &symbol : index.symbols) {
    if (symbol.name.starts_with("__hipstdpar_"))
      return "hipstdpar's passes need all kernels";
    if (symbol.sanitizesAddresses)
      return "ASan lays out the LDS of all kernels at once";
  }
  return "";
}

bool isLaidOutLds(const Symbol &symbol, const Target &target) {
  return symbol.isDefinition && target.isPerPiece(symbol) &&
         (symbol.hasAbsoluteAddress || symbol.name.starts_with("llvm.amdgcn."));
}

Grouping formGroups(const Index &index, const Target &target, bool whole, const GroupRules &rules,
                    ParameterFinder findParameters) {
  GroupPolicy policy(index, target, rules);
  Grouping grouping = whole ? policy.formOne() : policy.formMany();
  if (whole || rules.untying == Untying::None)
    return grouping;

  // A small group stays tied, since its code is then the whole module's, and it costs little.
  std::vector<bool> inLargeGroup;
  for (const Group &group : grouping.groups) {
    auto isRoot = [&](SymbolId id) { return index[id].isKernel() || index[id].isIndirectTarget(); };
    if (group.weight() < rules.largeWeight || count_if(group.symbols, isRoot) < 2)
      continue;
    inLargeGroup.resize(index.symbols.size());
    for (SymbolId id : group.symbols)
      inLargeGroup[id] = true;
  }
  if (inLargeGroup.empty())
    return grouping;
  return GroupPolicy(index, target, rules).formMany(std::move(inLargeGroup), findParameters);
}

} // namespace kerf
