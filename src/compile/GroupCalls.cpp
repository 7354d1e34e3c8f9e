#include "compile/GroupCalls.h"

#include "index/Graph.h"
#include "plan/SharedCallees.h"

#include "llvm/ADT/SmallPtrSet.h"

#include <set>

using namespace llvm;

namespace kerf {

/// Returns for each local shared callee the distinct attributes of the kernels that reach it. A
/// function that anything may call counts as a kernel with none.
static DenseMap<SymbolId, std::vector<Record>> findKernels(const Index &index, const Target &target,
                                                           const Grouping &grouping) {
  Graph calls(index.symbols.size());
  for (SymbolId id : index.ids())
    if (grouping.sharing[id] != Sharing::Dead)
      calls[id].needs = index[id].calls;
  Components components = findComponents(calls);

  std::set<Record> distinct;
  std::vector<SmallPtrSet<const Record *, 2>> reaching(components.count);
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    bool isOpen = symbol.escapes() || (!symbol.isLocal() && !grouping.rules.internalizesFunctions);
    if (grouping.sharing[id] == Sharing::Dead || !symbol.hasBody() ||
        !(symbol.isEntryPoint() || isOpen))
      continue;
    Record attributes;
    for (StringRef name : target.inheritedAttributes)
      if (std::optional<StringRef> value = index.attribute(id, name); value && symbol.isKernel())
        attributes.insert(attributes.end(), {name.str(), value->str()});
    reaching[components.of[id]].insert(&*distinct.insert(std::move(attributes)).first);
  }

  DenseMap<SymbolId, std::vector<Record>> kernels;
  for (SymbolId id : components.order) {
    const auto &own = reaching[components.of[id]];
    for (SymbolId callee : calls[id].needs)
      if (components.of[callee] != components.of[id])
        reaching[components.of[callee]].insert_range(own);
    if (endsLocal(index, grouping, id)) {
      std::vector<Record> &list = kernels[id];
      append_range(list, make_pointee_range(own));
      llvm::sort(list);
      // The callee must have some caller, or the optimizer may drop it.
      list.resize(std::max<size_t>(list.size(), 1));
    }
  }
  return kernels;
}

GroupCalls::GroupCalls(const Index &index, const Target &target, const Grouping &grouping,
                       const Layout &layout, ArrayRef<ExtractedPiece> pieces)
    : borders(pieces.size()) {
  DenseMap<SymbolId, uint32_t> homes;
  for (auto [number, group] : enumerate(grouping.groups))
    for (SymbolId id : group.symbols)
      if (isSharedCallee(grouping.sharing[id]))
        homes[id] = number;
  if (homes.empty())
    return;

  DenseMap<SymbolId, std::vector<Record>> kernels = findKernels(index, target, grouping);
  for (SymbolId id : homes.keys())
    // The last is the rule of `TargetFrameLowering::isSafeForNoCSROpt`.
    callees[id] = {{"", kernels.lookup(id), grouping.parameters.lookup(id)},
                   endsLocal(index, grouping, id) && !index[id].tailCalled};

  for (auto [group, contents, piece, border] :
       zip_equal(grouping.groups, layout.pieces, pieces, borders)) {
    DenseMap<StringRef, StringRef> ownNames = piece.renaming.ownNames();
    for (Member member : contents.members) {
      if (!homes.contains(member.symbol))
        continue;
      StringRef name = index[member.symbol].name;
      (member.isDefined() ? border.shared : border.callees)
          .emplace(ownNames.lookup_or(name, name), member.symbol);
      if (!member.isDefined())
        border.needs.push_back(homes.at(member.symbol));
    }
    border.callsIndirectly = group.isMain;
    if (group.isMain)
      for (SymbolId id : grouping.indirectTargets)
        if (&grouping.groups[homes.at(id)] != &group)
          border.needs.push_back(homes.at(id));
    llvm::sort(border.needs);
    border.needs.erase(llvm::unique(border.needs), border.needs.end());
  }
}

Maxima GroupCalls::maximaOfNeeds(const Border &border) const {
  Maxima maxima = {};
  for (uint32_t needed : border.needs)
    raiseMaxima(maxima, borders[needed].maxima);
  return maxima;
}

TaskRequest GroupCalls::describe(uint32_t group) const {
  const Border &border = borders[group];
  TaskRequest request;
  for (const auto &[name, id] : border.callees) {
    const Callee &callee = callees.at(id);
    request.callees.push_back({name, callee.summary});
    request.calleeAttributes.push_back({name, callee.attributes});
  }
  for (const auto &[name, id] : border.shared)
    request.sharedCallees.emplace_back(callees.at(id).facts).function = name;
  for (const auto *names : {&border.callees, &border.shared})
    for (const auto &[name, id] : *names)
      if (callees.at(id).savesNothing)
        request.savingNothing.push_back(name);
  if (border.callsIndirectly && !isAlone(group))
    request.maxima = maximaOfNeeds(border);
  return request;
}

void GroupCalls::recordAttributes(uint32_t group, ArrayRef<Summary> attributes) {
  for (const Summary &each : attributes)
    callees.find(borders[group].shared.at(each.function))->second.attributes = each.contents;
}

bool GroupCalls::recordSummaries(uint32_t group, ArrayRef<Summary> summaries,
                                 const Maxima &maxima) {
  Border &border = borders[group];
  border.maxima = maximaOfNeeds(border);
  raiseMaxima(border.maxima, maxima);
  size_t found = 0;
  for (const Summary &summary : summaries) {
    if (auto shared = border.shared.find(summary.function); shared != border.shared.end()) {
      callees.find(shared->second)->second.summary = summary.contents;
      ++found;
    }
  }
  return found == border.shared.size();
}

} // namespace kerf
