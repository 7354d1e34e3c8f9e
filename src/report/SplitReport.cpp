#include "report/SplitReport.h"

#include "plan/Clusters.h"
#include "support/Demangle.h"
#include "support/Json.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace kerf {
namespace {

/// Each ranking in the report has at most this many entries.
constexpr size_t mostListed = 20;

/// Returns the first `mostListed` by descending `measure`. Equal elements keep their order.
template <class T, class Measure> std::vector<T> largest(std::vector<T> all, Measure measure) {
  std::ranges::stable_sort(all, std::greater(), measure);
  all.resize(std::min(all.size(), mostListed));
  return all;
}

class Describer {
public:
  Describer(const Input &input, const Split &split)
      : index(input.index()), target(*input.target), split(split), graph(split.graph.nodes),
        presence(findPresence(index, split)), rows(index.symbols.size()) {}

  /// This is called first, since the other lists refer to symbols by their places in this one.
  json::Array symbols();
  json::Array parts() const;
  json::Array kernels() const;
  json::Array copies() const;
  json::Array clusters(unsigned requestedParts) const;

private:
  bool isKernel(NodeId node) const {
    return node < index.symbols.size() && index[node].isEntryPoint();
  }
  Cost costOf(SymbolId id) const { return graph[id].weight.cost; }
  StringRef kindOf(SymbolId id) const;
  std::string whyUncopied(SymbolId id) const;
  json::Array bonds(const Cluster &cluster, ClosureFinder &closures) const;

  const Index &index;
  const Target &target;
  const Split &split;
  const Graph &graph;
  std::vector<Presence> presence;
  std::vector<size_t> rows;
};

StringRef Describer::kindOf(SymbolId id) const {
  if (index[id].isFunction())
    return isKernel(id) ? "kernel" : "function";
  return index[id].isVariable() ? "variable" : "alias";
}

json::Array Describer::symbols() {
  json::Array list;
  for (SymbolId id : index.ids()) {
    const Symbol &symbol = index[id];
    if (!symbol.isDefinition || symbol.isList())
      continue;
    rows[id] = list.size();
    json::Object row{{"name", jsonText(symbol.name)},
                     {"kind", kindOf(id)},
                     {"cost", costOf(id)},
                     {"instructions", symbol.instructions},
                     {"parts", presence[id].parts}};
    if (std::string readable = readableName(symbol.name); readable != symbol.name)
      row["demangled"] = jsonText(readable);
    if (presence[id].parts)
      row["home"] = presence[id].home;
    list.push_back(std::move(row));
  }
  return list;
}

json::Array Describer::parts() const {
  json::Array list;
  for (auto [number, part] : enumerate(split.plan.parts)) {
    Cost copied = 0;
    for (NodeId node : part.nodes)
      if (node < index.symbols.size() && presence[node].home != number)
        copied += costOf(node);
    json::Object row{
        {"own", part.weight.cost - copied},
        {"copied", copied},
        {"instructions", part.weight.instructions},
        {"kernels", count_if(part.nodes, [&](NodeId node) { return isKernel(node); })}};
    if (!split.categories.empty())
      row["category"] = jsonText(readableName(split.categories[number]));
    list.push_back(std::move(row));
  }
  return list;
}

/// Closures can add up to kernels x functions. So kernels are measured in the order of a bound that
/// counts a shared callee once for each path to it, until the budget is spent.
json::Array Describer::kernels() const {
  Components components = findComponents(graph);
  std::vector<Cost> bounds(components.count);
  for (NodeId node : reverse(components.order)) {
    Cost &bound = bounds[components.of[node]];
    bound += graph[node].weight.cost;
    for (NodeId next : graph[node].needs)
      if (components.of[next] != components.of[node])
        bound = std::min(bound + bounds[components.of[next]], split.plan.module.cost);
  }
  SmallVector<SymbolId> candidates(
      make_filter_range(index.ids(), [&](SymbolId id) { return isKernel(id); }));
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](SymbolId id) { return bounds[components.of[id]]; });

  struct Measured {
    SymbolId kernel;
    Cost total;
    size_t functions;
  };
  std::vector<Measured> measured;
  ClosureFinder closures(graph);
  int64_t budget = 1 << 26;
  for (SymbolId kernel : candidates) {
    if (budget < 0 && measured.size() >= mostListed)
      break;
    Measured &entry = measured.emplace_back(Measured{kernel, 0, 0});
    for (NodeId node : closures.find(kernel)) {
      entry.total += graph[node].weight.cost;
      entry.functions += graph[node].weight.instructions > 0;
      budget -= 1 + std::ssize(graph[node].needs);
    }
  }
  json::Array list;
  for (const Measured &entry : largest(std::move(measured), &Measured::total))
    list.push_back(json::Object{
        {"symbol", rows[entry.kernel]}, {"total", entry.total}, {"functions", entry.functions}});
  return list;
}

json::Array Describer::copies() const {
  auto extra = [&](SymbolId id) { return costOf(id) * (Cost{presence[id].parts} - 1); };
  std::vector<SymbolId> copied;
  copy_if(index.ids(), std::back_inserter(copied), [&](SymbolId id) { return extra(id) > 0; });
  json::Array list;
  for (SymbolId id : largest(std::move(copied), extra))
    list.push_back(json::Object{{"symbol", rows[id]}, {"extra", extra(id)}});
  return list;
}

std::string Describer::whyUncopied(SymbolId id) const {
  if (split.ties->isPinned(id))
    return ("it cannot be copied, as " + split.ties->reasonOf(id)).str();
  if (isKernel(id))
    return "it is a kernel, and other code calls it";
  if (!target.copiesCallees)
    return "functions are not copied on this target";
  return "the strategy 'search' copies nothing that is exported or has its address taken";
}

/// Lists the symbols that several of the cluster's roots need, and only one part may have.
json::Array Describer::bonds(const Cluster &cluster, ClosureFinder &closures) const {
  struct Bond {
    SymbolId symbol;
    size_t holds;
    std::string reason;
  };
  std::vector<Bond> found;
  MapVector<NodeId, size_t> callers;
  for (NodeId node : closures.find(cluster.roots)) {
    // A node after `indirectTargets` stands for functions that must stay together.
    if (const auto &needs = graph[node].needs; node > split.graph.indirectTargets)
      found.push_back(
          {needs.front(), needs.size(),
           ("it stays with the others, as " + split.ties->reasonOf(needs.front())).str()});
    else
      for (NodeId next : needs)
        if (graph[next].pinned && next != node)
          ++callers[next];
  }
  for (auto [callee, count] : callers)
    found.push_back({callee, count, whyUncopied(callee)});

  json::Array list;
  for (const Bond &bond : largest(std::move(found), &Bond::holds))
    list.push_back(json::Object{
        {"symbol", rows[bond.symbol]}, {"holds", bond.holds}, {"reason", bond.reason}});
  return list;
}

json::Array Describer::clusters(unsigned requestedParts) const {
  json::Array list;
  ClosureFinder closures(graph);
  for (const Cluster &cluster : formClusters(graph, requestedParts).clusters) {
    if (list.size() == mostListed)
      break;
    if (cluster.roots.size() == 1 && cluster.roots.front() < index.symbols.size())
      continue;
    json::Array held = bonds(cluster, closures);
    list.push_back(json::Object{{"cost", cluster.total.cost},
                                {"kernels", count_if(closures.find(cluster.roots),
                                                     [&](NodeId node) { return isKernel(node); })},
                                {"functions", cluster.functions},
                                {"bonds", std::move(held)}});
  }
  return list;
}

} // namespace

std::vector<Presence> findPresence(const Index &index, const Split &split) {
  std::vector<Presence> presence(index.symbols.size());
  std::vector<bool> isHoused(presence.size());
  for (auto [number, part] : enumerate(split.layout.pieces)) {
    for (Member member : make_filter_range(part.members, std::mem_fn(&Member::isDefined))) {
      bool isHome = member.form == Form::Definition;
      if (presence[member.symbol].parts++ == 0 || (isHome && !isHoused[member.symbol]))
        presence[member.symbol].home = number;
      isHoused[member.symbol] = isHoused[member.symbol] || isHome;
    }
  }
  return presence;
}

json::Object describeSplit(const Input &input, const Split &split, StringRef mode,
                           unsigned requestedParts) {
  Describer describer(input, split);
  json::Array symbols = describer.symbols();
  return json::Object{
      {"input", jsonText(input.name())},
      {"mode", jsonText(mode)},
      {"cost", split.plan.module.cost},
      {"instructions", split.plan.module.instructions},
      {"lowerBound", split.plan.lowerBound},
      {"parts", describer.parts()},
      {"kernels", describer.kernels()},
      {"copies", describer.copies()},
      {"clusters", requestedParts ? describer.clusters(requestedParts) : json::Array()},
      {"symbols", std::move(symbols)}};
}

} // namespace kerf
