#include "report/PlanJson.h"

#include "support/Json.h"

#include "llvm/Support/Format.h"

using namespace llvm;

namespace kerf {

static void writeScore(json::OStream &out, StringRef key, double score) {
  out.attributeBegin(key);
  out.rawValue([&](raw_ostream &stream) { stream << format("%.2f", score); });
  out.attributeEnd();
}

static void writePart(json::OStream &out, const Index &index, const Split &split, size_t number) {
  const PlannedPart &part = split.plan.parts[number];
  if (!split.categories.empty())
    out.attribute("category", jsonText(split.categories[number]));
  out.attribute("cost", part.weight.cost);
  out.attribute("instructions", part.weight.instructions);

  // A root that is no symbol stands for functions that must stay together.
  Symbols roots;
  for (NodeId root : part.roots) {
    if (root < index.symbols.size())
      roots.push_back(root);
    else
      append_range(roots, split.graph.nodes[root].needs);
  }
  normalize(roots);
  out.attributeArray("roots", [&] {
    for (SymbolId root : roots)
      out.value(jsonText(index[root].name()));
  });

  auto writeMembers = [&](StringRef key, function_ref<bool(Member)> wanted) {
    out.attributeArray(key, [&] {
      for (Member member : split.layout.parts[number].members)
        if (wanted(member))
          out.value(jsonText(index[member.symbol].name()));
    });
  };
  writeMembers("symbols", [](Member member) { return member.isDefined(); });
  writeMembers("copies",
               [](Member member) { return member.isDefined() && member.form != Form::Definition; });
}

void writePlanJson(const Index &index, const Split &split, const PlanDescription &description,
                   raw_ostream &stream) {
  json::OStream out(stream, /*IndentSize=*/2);
  out.object([&] {
    out.attribute("version", planFormatVersion);
    out.attribute("mode", jsonText(description.mode));
    if (!description.strategy.empty()) {
      out.attribute("strategy", description.strategy);
      out.attribute("requestedParts", description.requestedParts);
    }
    out.attribute("cost", split.plan.module.cost);
    out.attribute("instructions", split.plan.module.instructions);
    out.attribute("lowerBound", split.plan.lowerBound);
    out.attributeObject("scores", [&] {
      Scores scores = split.plan.scores();
      writeScore(out, "bottleneck", scores.bottleneck);
      writeScore(out, "codeSize", scores.codeSize);
    });
    out.attributeArray("parts", [&] {
      for (auto [number, file] : enumerate(description.files)) {
        out.objectBegin();
        out.attribute("file", file);
        writePart(out, index, split, number);
        out.objectEnd();
      }
    });
  });
  stream << '\n';
}

} // namespace kerf
