// An image is loaded alone, so it defines whatever its roots can reach, under the same names.

#include "plan/Images.h"

#include "index/EmissionOrder.h"
#include "index/LayoutBuilder.h"
#include "plan/CallGraph.h"

using namespace llvm;

namespace kerf {

/// An image runs the constructors that touch its variables. Returns those that touch none, which
/// must be there for some other effect.
static std::vector<NodeId> connectConstructors(Graph &graph, const Index &index,
                                               const Target &target) {

  std::vector<NodeId> unconditional;
  std::vector<std::pair<NodeId, NodeId>> edges;
  ClosureFinder closures(graph);
  for (const ListEntry &entry : index.listEntries) {
    if (entry.kind != ListKind::Constructors || entry.subject == noSymbol)
      continue;
    size_t before = edges.size();
    for (NodeId node : closures.find(entry.subject))
      if (node < index.symbols.size() && index[node].holdsState())
        edges.emplace_back(node, entry.subject);
    if (edges.size() == before)
      unconditional.push_back(entry.subject);
    if (SymbolId kernel = target.kernelOfList(index, index[entry.list].name); kernel != noSymbol)
      edges.emplace_back(entry.subject, kernel);
  }
  for (auto [from, to] : edges)
    graph[from].needs.push_back(to);
  return unconditional;
}

ImageGraph buildImageGraph(const Index &index, ArrayRef<Weight> weights, const Target &target) {

  NodeId indirectTargets = index.symbols.size();
  Graph graph(indirectTargets + 1);
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    Node &node = graph[id];
    node.weight = weights[id];
    append_range(node.needs, symbol.references());
    for (uint32_t entry : symbol.listedIn)
      append_range(node.needs, index.listEntries[entry].symbols);
    if (symbol.callsUnknown)
      node.needs.push_back(indirectTargets);
    if (symbol.isIndirectTarget())
      graph[indirectTargets].needs.push_back(id);
  }
  std::vector<NodeId> common = connectConstructors(graph, index, target);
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

Layout layOutImages(const Index &index, const Target &target, const Plan &plan) {

  auto formOf = [&](SymbolId id) {
    return index[id].isDefinition ? Form::Definition : Form::Declaration;
  };
  LayoutBuilder builder(index,
                        {.formOf = formOf, .bringsEntries = [](Member, ListKind) { return true; }});
  Layout layout;
  for (const PlannedPart &planned : plan.parts) {
    PieceLayout start;
    for (NodeId node : planned.nodes)
      if (node < index.symbols.size())
        start.members.push_back({node, formOf(node)});
    PieceLayout &part =
        layout.pieces.emplace_back(builder.complete(std::move(start), /*hasModuleAssembly=*/true));
    markEscapes(part, layout, index, target);
  }
  if (target.countsCallees)
    keepCycleOrder(layout, index);
  return layout;
}

} // namespace kerf
