#include "compile/GroupCalls.h"

#include "index/Graph.h"
#include "plan/SharedCallees.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

/// This has a range such as "1,256" for each of a target's inherited attributes. An empty one sets
/// no bounds, and a function that no kernel reaches has no list at all.
using Bounds = std::optional<Record>;

/// Returns the narrowest range that has both. A range may lack its upper end.
std::string widest(StringRef first, StringRef second) {
  uint64_t lows[2] = {}, highs[2] = {};
  if (first.consumeInteger(10, lows[0]) || second.consumeInteger(10, lows[1]))
    return "";
  bool hasEnd =
      to_integer(first.substr(1), highs[0], 10) && to_integer(second.substr(1), highs[1], 10);
  return utostr(std::min(lows[0], lows[1])) +
         (hasEnd ? "," + utostr(std::max(highs[0], highs[1])) : "");
}

void widen(Bounds &bounds, const Bounds &more) {
  if (!bounds || !more)
    bounds = bounds ? bounds : more;
  else
    for (auto [range, other] : zip_equal(*bounds, *more))
      range = widest(range, other);
}

/// Returns for each function the launch bounds that cover all the kernels which reach it. A
/// function that anything may call counts as a kernel with none.
std::vector<Bounds> findBounds(const Index &index, const Target &target, const Grouping &grouping) {
  Graph calls(index.symbols.size());
  for (SymbolId id : index.ids())
    if (grouping.sharing[id] != Sharing::Dead)
      calls[id].needs = index[id].calls;
  Components components = findComponents(calls);

  std::vector<Bounds> reaching(components.count), bounds(calls.size());
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    bool isOpen = symbol.escapes() || (!symbol.isLocal() && !grouping.rules.internalizesFunctions);
    if (grouping.sharing[id] == Sharing::Dead || !symbol.hasBody() ||
        !(symbol.isEntryPoint() || isOpen))
      continue;
    Record own;
    for (StringRef name : target.inheritedAttributes)
      own.emplace_back(symbol.isKernel() ? index.attribute(id, name).value_or("") : "");
    widen(reaching[components.of[id]], own);
  }
  for (SymbolId id : components.order) {
    bounds[id] = reaching[components.of[id]];
    for (SymbolId callee : calls[id].needs)
      widen(reaching[components.of[callee]], bounds[id]);
  }
  return bounds;
}

SharedCallee describeCallee(const Index &index, const Target &target, const Grouping &grouping,
                            SymbolId id, const Bounds &bounds) {
  const Symbol &symbol = index[id];
  // This is the rule of `TargetFrameLowering::isSafeForNoCSROpt`.
  SharedCallee callee{.savesNothing = endsLocal(index, grouping, id) && !symbol.escapes() &&
                                      !symbol.tailCalled};
  for (auto [name, range] : zip(target.inheritedAttributes, bounds.value_or(Record())))
    if (!range.empty())
      callee.inherited.insert(callee.inherited.end(), {name.str(), range});
  if (symbol.isLocal() && !symbol.escapes())
    for (const Parameter &parameter : grouping.parameters.lookup(id))
      callee.arguments.push_back(parameter.common);
  return callee;
}

} // namespace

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
  std::vector<Bounds> bounds = findBounds(index, target, grouping);
  for (SymbolId id : homes.keys())
    callees[id].shared = describeCallee(index, target, grouping, id, bounds[id]);

  for (auto [group, contents, piece, border] :
       zip_equal(grouping.groups, layout.pieces, pieces, borders)) {
    DenseSet<SymbolId> called;
    for (Member member : contents.members)
      if (member.isDefined())
        called.insert_range(index[member.symbol].calls);
    DenseMap<StringRef, StringRef> ownNames = piece.renaming.ownNames();
    for (Member member : contents.members) {
      if (!homes.contains(member.symbol))
        continue;
      std::string name =
          ownNames.lookup_or(index[member.symbol].name, index[member.symbol].name).str();
      if (member.isDefined()) {
        border.shared.emplace(name, member.symbol);
      } else if (called.contains(member.symbol)) {
        border.callees.emplace(name, member.symbol);
        border.needs.push_back(homes.at(member.symbol));
        callees[member.symbol].shared.isCalled = true;
      } else if (group.isMain) {
        border.indirectTargets.push_back(name);
      }
    }
    border.callsIndirectly = group.isMain;
    if (group.isMain)
      for (SymbolId id : grouping.indirectTargets)
        if (&grouping.groups[homes.at(id)] != &group)
          border.needs.push_back(homes.at(id));
    sortUnique(border.needs);
  }
  // Only a probe keeps a function alive once it is local.
  for (Callee &callee : make_second_range(callees))
    callee.summary.savesNothing = callee.shared.savesNothing &= callee.shared.isCalled;
}

Maxima GroupCalls::maximaOfNeeds(const Border &border) const {
  Maxima maxima = {};
  for (uint32_t needed : border.needs)
    raiseMaxima(maxima, borders[needed].maxima);
  return maxima;
}

TaskRequest GroupCalls::describe(uint32_t group) const {
  const Border &border = borders[group];
  TaskRequest request{.indirectTargets = border.indirectTargets};
  for (const auto &[name, id] : border.callees)
    request.callees.emplace_back(callees.at(id).summary).function = name;
  for (const auto &[name, id] : border.shared)
    request.sharedCallees.emplace_back(callees.at(id).shared).function = name;
  if (border.callsIndirectly && (!border.needs.empty() || request.hasBorder()))
    request.maxima = maximaOfNeeds(border);
  return request;
}

void GroupCalls::record(uint32_t group, ArrayRef<Summary> summaries, const Maxima &maxima) {
  Border &border = borders[group];
  border.maxima = maximaOfNeeds(border);
  raiseMaxima(border.maxima, maxima);
  for (const Summary &summary : summaries) {
    Summary &known = callees.find(border.shared.at(summary.function))->second.summary;
    for (auto part : {&Summary::facts, &Summary::attributes})
      if (!(summary.*part).empty())
        known.*part = summary.*part;
  }
}

bool GroupCalls::isComplete(uint32_t group) const {
  return all_of(make_second_range(borders[group].shared), [&](SymbolId id) {
    const auto &[shared, summary] = callees.at(id);
    return !shared.isCalled || (!summary.facts.empty() && !summary.attributes.empty());
  });
}

} // namespace kerf
