#include "report/LlvmReports.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"

using namespace llvm;

namespace kerf {

/// LLVM's own escaping lets `\|` and `\l` through as markup.
static std::string escapeLabel(StringRef text) {
  std::string label;
  for (char character : text) {
    if (character == '\n') {
      label += "\\n";
      continue;
    }
    if (StringRef("\\{}<>|\"").contains(character))
      label += '\\';
    label += character;
  }
  return label;
}

void writeCallGraphDot(const Index &index, const Split &split, StringRef title,
                       raw_ostream &stream) {
  const CallGraph &graph = split.graph;
  auto directCallees = [&](NodeId node) {
    return make_filter_range(graph.nodes[node].needs,
                             [&](NodeId next) { return next != graph.indirectTargets; });
  };
  auto indirectCallees = [&](NodeId node) {
    return graph.callsIndirectly[node] ? ArrayRef(graph.nodes[graph.indirectTargets].needs)
                                       : ArrayRef<NodeId>();
  };
  auto id = [](NodeId node) { return "Node0x" + utohexstr(node, /*LowerCase=*/true); };

  std::vector<bool> called(index.symbols.size());
  for (SymbolId node : index.ids())
    for (NodeId callee : directCallees(node))
      called[callee] = true;
  if (is_contained(graph.callsIndirectly, true))
    for (NodeId callee : graph.nodes[graph.indirectTargets].needs)
      called[callee] = true;

  stream << "digraph \"" << escapeLabel(title) << "\" {\n";
  stream << "\tlabel=\"" << escapeLabel(title) << "\";\n\n";
  for (SymbolId symbol : index.ids()) {
    const Node &node = graph.nodes[symbol];
    if (!node.isFunction)
      continue;
    stream << '\t' << id(symbol) << " [shape=record," << (called[symbol] ? "" : "color=\"red\",")
           << "label=\"{" << escapeLabel(split.layout.nameOf(index, symbol)) << '|'
           << (node.isKernel ? "entry-fn-cc " : "") << (node.pinned ? "non-copyable " : "")
           << "cost:" << node.weight.cost << "}\"];\n";
    for (NodeId callee : directCallees(symbol))
      stream << '\t' << id(symbol) << " -> " << id(callee) << ";\n";
    for (NodeId callee : indirectCallees(symbol))
      stream << '\t' << id(symbol) << " -> " << id(callee) << "[style=\"dashed\"];\n";
  }
  stream << "}\n";
}

void writePartitionSummaries(const Index &index, const Split &split, raw_ostream &stream) {
  for (auto [planned, part] : zip_equal(split.plan.parts, split.layout.pieces)) {
    stream << "*** Partition P" << planned.number << " ***\n";
    for (Member member : part.members)
      if (member.isDefined() && index[member.symbol].isFunction())
        stream << " - [function] " << split.layout.nameOf(index, member.symbol) << '\n';

    Symbols variables;
    for (Member member : part.members)
      if (member.isDefined() && index[member.symbol].isVariable())
        variables.push_back(member.symbol);
    for (uint32_t entry : part.listEntries)
      variables.push_back(index.listEntries[entry].list);
    normalize(variables);
    for (SymbolId variable : variables)
      stream << " - [global] " << split.layout.nameOf(index, variable) << '\n';

    double share = static_cast<double>(planned.weight.cost) /
                   static_cast<double>(std::max<Cost>(split.plan.module.cost, 1));
    stream << "Partition contains " << format("%0.2f", share * 100) << "% of the source\n";
  }
}

} // namespace kerf
