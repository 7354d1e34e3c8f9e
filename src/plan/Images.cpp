// An image is loaded alone, so it defines whatever its roots can reach, under the same names.

#include "plan/Images.h"

#include "index/CycleOrder.h"
#include "index/Escapes.h"
#include "plan/CallGraph.h"
#include "split/Variables.h"

using namespace llvm;

namespace kerf {

/// An image runs the constructors that touch its variables. Returns those that touch none, which
/// must be there for some other effect.
static std::vector<NodeId> connectConstructors(Graph &graph, const NativeProgram &program,
                                               const Target &target) {
  const Index &index = program.index();
  std::vector<NodeId> unconditional;
  std::vector<std::pair<NodeId, NodeId>> edges;
  ClosureFinder closures(graph);
  for (const ListEntry &entry : index.listEntries) {
    if (entry.kind != ListKind::Constructors || entry.subject == noSymbol)
      continue;
    size_t before = edges.size();
    for (NodeId node : closures.find(entry.subject))
      if (node < index.symbols.size() && holdsState(index[node]))
        edges.emplace_back(node, entry.subject);
    if (edges.size() == before)
      unconditional.push_back(entry.subject);
    if (SymbolId kernel = program.find(target.kernelOfList(index[entry.list].name()));
        kernel != noSymbol)
      edges.emplace_back(entry.subject, kernel);
  }
  for (auto [from, to] : edges)
    graph[from].needs.push_back(to);
  return unconditional;
}

ImageGraph buildImageGraph(const NativeProgram &program, ArrayRef<Weight> weights,
                           const Target &target) {
  const Index &index = program.index();
  NodeId indirectTargets = index.symbols.size();
  Graph graph(indirectTargets + 1);
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    Node &node = graph[id];
    node.weight = weights[id];
    append_range(node.needs, concat<const SymbolId>(symbol.calls, symbol.addresses, symbol.mentions,
                                                    symbol.neighbours));
    for (uint32_t entry : symbol.listedIn)
      append_range(node.needs, index.listEntries[entry].symbols);
    if (symbol.callsUnknown)
      node.needs.push_back(indirectTargets);
    if (isIndirectTarget(symbol))
      graph[indirectTargets].needs.push_back(id);
  }
  std::vector<NodeId> common = connectConstructors(graph, program, target);
  append_range(common, index.assemblySymbols);
  return {std::move(graph), std::move(common)};
}

Plan planImages(const ImageGraph &graph, ArrayRef<std::vector<SymbolId>> roots) {
  Plan plan;
  for (const Node &node : graph.nodes)
    plan.module += node.weight;
  ClosureFinder closures(graph.nodes);
  for (auto [number, own] : enumerate(roots)) {
    std::vector<NodeId> all = graph.common;
    append_range(all, own);
    PlannedPart &part = plan.parts.emplace_back();
    part.number = number;
    part.roots = own;
    part.nodes = closures.find(all);
    for (NodeId node : part.nodes)
      part.weight += graph.nodes[node].weight;
  }
  // The categories leave no choice.
  plan.lowerBound = plan.largestCost();
  return plan;
}

Layout layOutImages(const NativeProgram &program, const Target &target, const Plan &plan) {
  const Index &index = program.index();
  Layout layout;
  for (const PlannedPart &planned : plan.parts) {
    PieceLayout &part = layout.pieces.emplace_back();
    part.assembly = program.module().getModuleInlineAsm();
    for (NodeId node : planned.nodes) {
      if (node >= index.symbols.size())
        continue;
      part.members.push_back(
          {node, index[node].isDefinition() ? Form::Definition : Form::Declaration});
      append_range(part.listEntries, index[node].listedIn);
    }
    llvm::sort(part.members);
    llvm::sort(part.listEntries);
    markEscapes(part, layout, index, target);
  }
  if (target.countsIndirectTargets)
    keepCycleOrder(layout, index);
  return layout;
}

} // namespace kerf
