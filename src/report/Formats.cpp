#include "report/Formats.h"

#include "report/SplitReport.h"
#include "support/Demangle.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace kerf {

/// The build joins the files of report/page into this text.
constexpr char page[] = {
#include "Page.inc"
};

void writePage(json::Object report, raw_ostream &stream) {
  auto [before, after] = StringRef(page, sizeof page).split("{{report}}");
  std::string data;
  raw_string_ostream(data) << json::Value(std::move(report));
  stream << before;
  // Only '<' can end the script element. JSON has it only within strings, where it can be escaped.
  interleave(split(data, '<'), stream, "\\u003c");
  stream << after;
}

/// Graphviz reads escapes and HTML's entities in a label, and refuses a very long one.
static std::string dotLabel(StringRef name) {
  constexpr size_t longest = 200;
  std::string text = readableName(name), label;
  if (text.size() > longest)
    text.replace(longest, std::string::npos, "...");
  for (char byte : json::isUTF8(text) ? text : json::fixUTF8(text)) {
    if (byte == '&')
      label += "&amp;";
    else if (byte == '"' || byte == '\\')
      (label += '\\') += byte;
    else
      label += static_cast<unsigned char>(byte) < ' ' ? '?' : byte;
  }
  return label;
}

void writeDot(const Index &index, const Split &split, raw_ostream &stream) {
  std::vector<Presence> presence = findPresence(index, split);
  std::vector<Symbols> residents(split.plan.parts.size());
  for (SymbolId id : index.ids())
    if (presence[id].parts)
      residents[presence[id].home].push_back(id);

  stream << "digraph split {\n  rankdir=LR;\n  node [shape=box, style=filled, fillcolor=white];\n";
  for (auto [number, part] : enumerate(split.plan.parts)) {
    stream << formatv("  subgraph cluster_{0} {{\n    label=\"{1} {0}: cost {2}\";\n", number,
                      split.ties ? "part" : "image", part.weight.cost);
    for (SymbolId id : residents[number]) {
      bool isFunction = index[id].hasBody();
      stream << "    n" << id << " [label=\"" << dotLabel(index[id].name);
      if (isFunction)
        stream << "\\ncost " << split.graph.nodes[id].weight.cost;
      if (presence[id].parts > 1)
        stream << "\\nin " << presence[id].parts << " parts\", fillcolor=\"#f6c98f";
      stream << (!isFunction                ? "\", shape=ellipse"
                 : index[id].isEntryPoint() ? "\", penwidth=3"
                                            : "\"")
             << "];\n";
    }
    stream << "  }\n";
  }
  for (SymbolId id : index.ids()) {
    auto connect = [&](ArrayRef<SymbolId> targets, StringRef style) {
      for (SymbolId next : targets)
        if (presence[id].parts && presence[next].parts)
          stream << "  n" << id << " -> n" << next << style << ";\n";
    };
    connect(index[id].calls, "");
    connect(index[id].hintedCalls, " [style=dashed]");
    connect(index[id].addresses, " [style=dotted]");
  }
  stream << "}\n";
}

} // namespace kerf
