#include "plan/CallGraph.h"

using namespace llvm;

namespace kerf {
namespace {

class GraphBuilder {
public:
  GraphBuilder(const Index &index, const PartTies &ties, const Target &target,
               const LinkOptions &options, Strategy strategy)
      : index(index), ties(ties), target(target), options(options),
        forSearch(strategy == Strategy::Search) {}

  CallGraph build(ArrayRef<Weight> weights);

private:
  bool isExternalized(SymbolId id) const {
    return forSearch && isExternalizedByLlvm(index, id, options);
  }
  bool isPinned(SymbolId id) const;
  bool callsIndirectly(const Symbol &symbol) const;
  void addFunction(SymbolId id);
  void connectIndirectCalls();
  void addHolders();

  const Index &index;
  const PartTies &ties;
  const Target &target;
  const LinkOptions &options;
  bool forSearch;
  CallGraph graph;
};

bool GraphBuilder::isPinned(SymbolId id) const {
  const Symbol &function = index[id];
  if (function.isEntryPoint() || ties.isPinned(id))
    return true;
  if (!target.copiesCallees)
    return function.isDefinedForLinker();
  return forSearch && (!function.isLocal() || !function.isExact || isExternalized(id));
}

bool GraphBuilder::callsIndirectly(const Symbol &symbol) const {
  // What is defined elsewhere may call back, and the back end allows for that as for an indirect
  // call. An ifunc or an offset from a function is no better known.

  return symbol.callsUnknown || (forSearch && !symbol.looseCalls.empty()) ||
         (!options.likeLlvm && index.callsUndefined(symbol));
}

void GraphBuilder::addFunction(SymbolId id) {
  const Symbol &symbol = index[id];
  Node &node = graph.nodes[id];
  node.isFunction = true;
  node.isKernel = symbol.isEntryPoint();
  node.required = ties.hasHome(id) || options.likeLlvm;
  node.pinned = isPinned(id);

  if (target.countsCallees) {
    graph.callsIndirectly[id] = callsIndirectly(symbol);
    if (symbol.isIndirectTarget() || isExternalized(id))
      if (!node.isKernel)
        graph.nodes[graph.indirectTargets].needs.push_back(id);
  }

  ArrayRef<SymbolId> hinted = symbol.hintedCalls;
  if (symbol.callsUnknown || (options.likeLlvm && !symbol.looseCalls.empty()))
    hinted = {};
  for (SymbolId named : concat<const SymbolId>(symbol.calls, hinted)) {
    SymbolId callee = index.resolve(named);
    bool isTarget = index[callee].isIndirectTarget() || isExternalized(callee);
    if (options.likeLlvm && isTarget && binary_search(symbol.looseCalls, named))
      continue;
    if (index[callee].hasBody() && (target.copiesCallees || !index[callee].isDefinedForLinker()))
      node.needs.push_back(callee);
  }
  normalize(node.needs);
}

/// Only what a runtime starts has resources to count, so only its part needs the targets.
void GraphBuilder::connectIndirectCalls() {
  std::vector<bool> reaches = findReaching(graph.nodes, graph.callsIndirectly);
  for (SymbolId id : index.ids()) {
    bool isStarted = graph.nodes[id].isKernel ||
                     (graph.nodes[id].isFunction && index.isInList(id, ListKind::Constructors));
    if (isStarted && reaches[id])
      graph.nodes[id].needs.push_back(graph.indirectTargets);
  }
}

void GraphBuilder::addHolders() {
  graph.holders.assign(ties.setCount(), CallGraph::noNode);
  for (SymbolId id : index.ids()) {
    if (!graph.nodes[id].isFunction || !ties.hasHome(id))
      continue;
    NodeId &holder = graph.holders[ties.setOf(id)];
    if (holder == CallGraph::noNode) {
      holder = id;
      continue;
    }
    if (holder < graph.indirectTargets) {
      graph.nodes.push_back({.needs = {holder}, .required = true, .pinned = true});
      holder = graph.nodes.size() - 1;
    }
    graph.nodes[holder].needs.push_back(id);
  }
}

CallGraph GraphBuilder::build(ArrayRef<Weight> weights) {
  graph.indirectTargets = index.symbols.size();
  graph.nodes.resize(graph.indirectTargets + 1);
  graph.callsIndirectly.resize(graph.nodes.size());
  for (SymbolId id : index.ids()) {
    graph.nodes[id].weight = weights[id];
    if (index[id].hasBody())
      addFunction(id);
  }
  if (is_contained(graph.callsIndirectly, true))
    connectIndirectCalls();
  addHolders();
  return std::move(graph);
}

} // namespace

CallGraph buildCallGraph(const Index &index, ArrayRef<Weight> weights, const PartTies &ties,
                         const Target &target, const LinkOptions &options, Strategy strategy) {
  return GraphBuilder(index, ties, target, options, strategy).build(weights);
}

bool isExternalizedByLlvm(const Index &index, SymbolId id, const LinkOptions &options) {
  const Symbol &symbol = index[id];
  if (!symbol.isLocal())
    return false;
  if (symbol.isVariable())
    return options.externalizeVariables;
  // A kernel's linkage decides whether its descriptor is exported, so it has to stay local.
  return symbol.isFunction() && !symbol.isKernel() && options.externalizeAddressTaken &&
         (symbol.escapes() || symbol.aliased);
}

// A back end that sees every use of a local function may give it a cheaper convention: on AMDGPU it
// saves no registers. A part hides uses. So a copy of an exported function, or a function whose
// address is taken only in another part, would get other registers and scratch than it has unsplit;
// and one that is there only as a possible target of an indirect call would not be compiled at all.

void markEscapes(PieceLayout &part, const Layout &layout, const Index &index,
                 const Target &target) {
  if (!target.optimizesLocalCalls)
    return;

  DenseSet<SymbolId> addressedHere, tailCalledHere;
  for (Member member : part.members) {
    if (!member.isDefined())
      continue;
    if (!index[member.symbol].isIndirect())
      addressedHere.insert_range(index[member.symbol].addresses);
    tailCalledHere.insert_range(index[member.symbol].tailCalls);
  }
  for (uint32_t entry : part.listEntries)
    addressedHere.insert_range(index.listEntries[entry].symbols);

  for (Member &member : part.members) {
    const Symbol &symbol = index[member.symbol];

    bool isCopy = member.form == Form::PrivateCopy;
    if (!symbol.isCallable() || !member.isDefined())
      continue;
    bool isLocal = symbol.isLocal() && !layout.promoted.contains(member.symbol);
    if (!isCopy && (!isLocal || addressedHere.contains(member.symbol)))
      continue;
    bool hiddenTailCall = target.tailCallsKeepConvention && symbol.isNoRecurse &&
                          symbol.tailCalled && !tailCalledHere.contains(member.symbol);
    member.escapes = !symbol.isLocal() || symbol.escapes() || hiddenTailCall;
  }
}

} // namespace kerf
