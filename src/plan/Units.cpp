// Units are the cycles of a graph in which a symbol points to what must be compiled no later:
//
//   a caller -> its callees, for their summaries
//   a kernel that reaches an indirect call -> every other function, for their maxima
//   both ways, between what must be in one object: all variables; an alias and its target; ...
//
// So whatever cannot be compiled apart falls into one unit by itself.

#include "plan/Units.h"

#include "index/EmissionOrder.h"

#include "llvm/IR/DebugInfoMetadata.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint32_t unreached = UINT32_MAX;

/// Whether debug info puts the variable inside a function.
bool isStaticLocal(const GlobalVariable &variable) {
  SmallVector<DIGlobalVariableExpression *, 1> expressions;
  variable.getDebugInfo(expressions);
  return any_of(expressions, [](const DIGlobalVariableExpression *expression) {
    return isa_and_nonnull<DILocalScope>(expression->getVariable()->getScope());
  });
}

class UnitFormer {
public:
  UnitFormer(NativeProgram &program, const Target &target)
      : index(program.index()), target(target), visits(walkCallGraph(index)),
        data(index.symbols.size()), callables(data + 1), graph(callables + 1) {}

  std::vector<Unit> form(bool whole);

private:
  bool isEmitted(SymbolId id) const;
  void tie(NodeId first, NodeId second);
  void tieSymbols(bool whole);
  void tieVariables();
  void addCalls();

  const Index &index;
  const Target &target;
  Visits visits;
  NodeId data, callables;
  Graph graph;
};

bool UnitFormer::isEmitted(SymbolId id) const {
  const Symbol &symbol = index[id];
  if (symbol.global->isDeclarationForLinker() || isRepeatedInUnits(symbol, target))
    return false;
  return isa<Function>(symbol.global) ? visits.contains(id)
                                      : listKindOf(*symbol.global) == ListKind::None;
}

void UnitFormer::tie(NodeId first, NodeId second) {
  if (graph[first].required && graph[second].required) {
    graph[first].needs.push_back(second);
    graph[second].needs.push_back(first);
  }
}

void UnitFormer::tieSymbols(bool whole) {
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (whole || symbol.needsModuleAssembly)
      tie(id, data);
    for (SymbolId neighbour : symbol.neighbours)
      tie(id, neighbour);
    if (isa<GlobalAlias, GlobalIFunc>(symbol.global))
      for (SymbolId aliasee : symbol.addresses)
        tie(id, aliasee);
    else if (cast<GlobalObject>(symbol.global)->hasMetadata(LLVMContext::MD_associated))
      for (SymbolId associated : symbol.mentions)
        tie(id, associated);
  }
  for (SymbolId named : index.assemblySymbols)
    tie(named, data);
  for (auto [caller, callee] : target.callsAssembledTogether(index))
    tie(caller, callee);
  // A constructor is dropped if its key is defined elsewhere.
  for (const ListEntry &entry : index.listEntries)
    if (entry.kind == ListKind::Constructors)
      for (SymbolId key : entry.symbols)
        if (key != entry.subject)
          tie(key, data);
}

void UnitFormer::tieVariables() {
  constexpr NodeId unused = UINT32_MAX;
  std::vector<NodeId> user(index.symbols.size(), unused);
  for (SymbolId id : index.ids())
    if (graph[id].required)
      for (SymbolId used : index[id].addresses)
        user[used] = user[used] == unused && index[id].definedFunction() ? id : data;

  for (SymbolId id : index.ids()) {
    auto *variable = dyn_cast<GlobalVariable>(index[id].global);
    if (!variable)
      continue;
    // ptxas lays out shared memory, and addresses it best, where it sees the variable. A debugger
    // looks for a static local in its function's compile unit.
    bool followsUser = isWorkGroupMemory(*variable) || isStaticLocal(*variable);
    tie(id, followsUser && user[id] != unused ? user[id] : data);
  }
}

void UnitFormer::addCalls() {
  std::vector<bool> callsIndirectly(graph.size());
  Graph calls(graph.size());
  for (SymbolId id : index.ids()) {
    const Function *function = index[id].definedFunction();
    if (!function || !graph[id].required)
      continue;
    callsIndirectly[id] = index[id].callsUnknown || !index[id].hintedCalls.empty();
    for (SymbolId named : index[id].calls) {
      SymbolId callee = index.resolve(named);
      if (index[callee].definedFunction() && graph[callee].required)
        calls[id].needs.push_back(callee);
      else
        callsIndirectly[id] = true;
    }
    append_range(graph[id].needs, calls[id].needs);
    if (!isEntryPoint(*function))
      graph[callables].needs.push_back(id);
  }

  std::vector<bool> reaches = findReaching(calls, callsIndirectly);
  for (SymbolId id : index.ids())
    if (reaches[id] && isEntryPoint(*index[id].definedFunction()))
      graph[id].needs.push_back(callables);
}

std::vector<Unit> UnitFormer::form(bool whole) {
  for (SymbolId id : index.ids())
    graph[id].required = isEmitted(id);
  graph[data].required = true;
  tieSymbols(whole);
  tieVariables();
  if (target.countsIndirectTargets)
    addCalls();

  Components components = findComponents(graph);
  std::vector<Unit> units;
  std::vector<uint32_t> unitOf(components.count, unreached);
  for (NodeId node : reverse(components.order)) {
    if (!graph[node].required)
      continue;
    uint32_t &number = unitOf[components.of[node]];
    if (number == unreached) {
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
    unit.hasData |= node == data;
    if (node == data)
      continue;
    unit.symbols.push_back(node);
    if (const Function *function = index[node].definedFunction()) {
      ++unit.functions;
      unit.instructions += index[node].instructions;
      unit.hasCallable |= !isEntryPoint(*function);
    }
  }

  for (Unit &unit : units) {
    std::ranges::sort(unit.symbols, {}, [&](SymbolId id) {
      return std::pair(visits.lookup_or(id, Visit{unreached}).entered, id);
    });
    unit.placeInObject = unit.functions ? visits.at(unit.symbols.front()).left : 0;
    llvm::sort(unit.needs);
    unit.needs.erase(llvm::unique(unit.needs), unit.needs.end());
  }
  return units;
}

} // namespace

bool isRepeatedInUnits(const Symbol &symbol, const Target &target) {
  // The tables that index LDS change with every kernel, so they are kept out of the functions'
  // keys.
  auto *variable = dyn_cast<GlobalVariable>(symbol.global);
  return variable && symbol.isDefinition() && target.isPerPiece(*variable) &&
         !(symbol.name().starts_with("llvm.amdgcn.") && symbol.name().ends_with(".table"));
}

std::vector<Unit> formUnits(NativeProgram &program, const Target &target, bool whole) {
  return UnitFormer(program, target).form(whole);
}

} // namespace kerf
