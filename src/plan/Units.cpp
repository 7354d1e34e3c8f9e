// Units are the cycles of a graph in which a symbol points to what must be compiled no later:
//
//   a caller -> its callees, for their summaries
//   a kernel that reaches an indirect call -> every other function, for their maxima
//   both ways, between symbols that a constraint ties
//
// So whatever cannot be compiled apart falls into one unit without a rule of its own.

#include "plan/Units.h"

#include "index/EmissionOrder.h"
#include "index/Graph.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint32_t none = UINT32_MAX;

class UnitPolicy {
public:
  UnitPolicy(const Index &index, const Target &target)
      : index(index), target(target), visits(walkCallGraph(index)), main(assemblyOf(index)),
        callables(main + 1), graph(callables + 1), tied(graph.size()) {}

  std::vector<Unit> form(bool whole, const Symbols &compiled);

private:
  bool isEmitted(SymbolId id) const;
  void addVariables(std::vector<Constraint> &constraints) const;
  void tieSymbols(bool whole);
  void addCalls(const Symbols &compiled);
  void explainCycles(const Components &components);
  std::vector<Unit> collect(const Components &components);

  const Index &index;
  const Target &target;
  Visits visits;
  /// These two nodes stand for what the module has only once, and for all callable functions.
  NodeId main, callables;
  Graph graph;
  TiedSets tied;
};

bool UnitPolicy::isEmitted(SymbolId id) const {
  const Symbol &symbol = index[id];
  if (!symbol.isDefinedForLinker() || isRepeatedInUnits(symbol, target))
    return false;
  return symbol.isFunction() ? visits.contains(id) : !symbol.isList();
}

void UnitPolicy::addVariables(std::vector<Constraint> &constraints) const {
  // This has each symbol's only user, or `main` if that is no function or there are several.
  std::vector<NodeId> users(index.symbols.size(), none);
  for (SymbolId id : index.ids())
    if (graph[id].required)
      for (SymbolId used : index[id].addresses)
        users[used] = users[used] == none && index[id].hasBody() ? id : main;

  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    // NVPTX moves shared memory into its only user, if it sees the two together. A debugger
    // looks for a static local in its function's compile unit.
    if ((symbol.isWorkGroupMemory() || symbol.isStaticLocal) && users[id] < main)
      constraints.push_back({Reason::OnlyUser, {id, users[id]}});
    else if (symbol.isVariable())
      constraints.push_back({Reason::Variables, {id, main}});
  }
}

void UnitPolicy::tieSymbols(bool whole) {
  std::vector<Constraint> constraints = target.findConstraints(index);
  addVariables(constraints);
  // No stand-in can take the place of an alias.
  for (SymbolId id : index.ids())
    for (SymbolId callee : index[id].calls)
      if (target.countsCallees && index[callee].isIndirect())
        constraints.push_back({Reason::Alias, {id, callee}});
  if (whole)
    for (SymbolId id : index.ids())
      constraints.push_back({Reason::WholeModule, {id, main}});

  auto nodeOf = [&](SymbolId id) { return isModuleWide(index, id) ? main : id; };
  forEachTie(
      constraints, Policy::Units, [&](SymbolId id) { return graph[nodeOf(id)].required; },
      [&](Tie tie) {
        NodeId first = nodeOf(tie.first), second = nodeOf(tie.second);
        graph[first].needs.push_back(second);
        graph[second].needs.push_back(first);
        tied.add({first, second, tie.reason});
      });
}

void UnitPolicy::addCalls(const Symbols &compiled) {
  std::vector<bool> callsIndirectly(graph.size());
  Graph calls(graph.size());
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!symbol.hasBody() || !graph[id].required)
      continue;
    callsIndirectly[id] = symbol.hasIndirectCall();
    for (SymbolId named : symbol.calls) {
      SymbolId callee = index.resolve(named);
      if (index[callee].hasBody() && graph[callee].required)
        calls[id].needs.push_back(callee);
      else if (!binary_search(compiled, callee))
        callsIndirectly[id] = true;
    }
    append_range(graph[id].needs, calls[id].needs);
    if (symbol.isCallable())
      graph[callables].needs.push_back(id);
  }
  std::vector<bool> reaches = findReaching(calls, callsIndirectly);
  for (SymbolId id : index.ids())
    if (reaches[id] && index[id].isEntryPoint())
      graph[id].needs.push_back(callables);
}

/// Gives a reason for what only the cycles of the graph have brought together.
void UnitPolicy::explainCycles(const Components &components) {
  NodeId indirectCaller = none;
  for (SymbolId id : index.ids()) {
    for (NodeId next : graph[id].needs) {
      if (components.of[next] != components.of[id])
        continue;
      if (next == callables)
        indirectCaller = id;
      else
        tied.add({id, next, Reason::CallCycle});
    }
  }
  for (SymbolId id : index.ids())
    if (components.of[id] == components.of[callables])
      tied.add({indirectCaller, id, Reason::IndirectCall});
}

std::vector<Unit> UnitPolicy::collect(const Components &components) {
  std::vector<Unit> units;
  std::vector<uint32_t> unitOf(components.count, none);
  for (NodeId node : reverse(components.order)) {
    if (!graph[node].required)
      continue;
    uint32_t &number = unitOf[components.of[node]];
    if (number == none) {
      number = units.size();
      units.emplace_back();
    }
    Unit &unit = units[number];
    for (NodeId next : graph[node].needs) {
      if (next == callables)
        unit.needsMaxima = true;
      else if (uint32_t needed = unitOf[components.of[next]]; needed != number)
        unit.needs.push_back(needed);
    }
    if (node == main) {
      unit.isMain = true;
    } else {
      unit.add(index, node);
      unit.hasCallable |= index[node].isCallable();
    }
  }
  for (Tie tie : tied.ties)
    units[unitOf[components.of[tie.first]]].ties.push_back(tie);
  return units;
}

std::vector<Unit> UnitPolicy::form(bool whole, const Symbols &compiled) {
  for (SymbolId id : index.ids())
    graph[id].required = isEmitted(id);
  graph[main].required = true;
  tieSymbols(whole);
  if (target.countsCallees)
    addCalls(compiled);

  Components components = findComponents(graph);
  explainCycles(components);
  std::vector<Unit> units = collect(components);
  for (Unit &unit : units) {
    std::ranges::sort(unit.symbols, {}, [&](SymbolId id) {
      return std::pair(visits.lookup_or(id, Visit{none}).entered, id);
    });
    unit.placeInObject = unit.functions ? visits.at(unit.symbols.front()).left : 0;
    sortUnique(unit.needs);
  }
  return units;
}

} // namespace

bool isRepeatedInUnits(const Symbol &symbol, const Target &target) {
  // The tables that index LDS change with every kernel, so they are kept out of the functions'
  // keys.
  return symbol.isDefinition && target.isPerPiece(symbol) &&
         !(symbol.name.starts_with("llvm.amdgcn.") && symbol.name.ends_with(".table"));
}

std::vector<Unit> formUnits(const Index &index, const Target &target, bool whole,
                            const Symbols &compiled) {
  return UnitPolicy(index, target).form(whole, compiled);
}

} // namespace kerf
