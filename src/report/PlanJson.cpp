#include "report/PlanJson.h"

#include "support/Json.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/Path.h"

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

  out.attributeArray("roots", [&] {
    for (SymbolId root : rootsOf(index, split, number))
      out.value(jsonText(index[root].name));
  });

  auto writeMembers = [&](StringRef key, function_ref<bool(Member)> wanted) {
    out.attributeArray(key, [&] {
      for (Member member : split.layout.pieces[number].members)
        if (wanted(member))
          out.value(jsonText(index[member.symbol].name));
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

static bool isPartFile(StringRef name) {
  unsigned number = 0;
  return name.consume_front("part-") && !name.consumeInteger(10, number) &&
         (name == ".bc" || name == ".ll");
}

Expected<PlanDescription> readPlanJson(StringRef text) {
  Expected<json::Object> plan = parseVersioned(text, planFormatVersion);
  if (!plan)
    return plan.takeError();
  const json::Array *parts = plan->getArray("parts");
  PlanDescription description{.mode = plan->getString("mode").value_or("").str()};
  if (!parts || description.mode.empty())
    return makeError("this is not a plan: it lacks \"mode\" or \"parts\"");
  for (const json::Value &part : *parts) {
    StringRef file = part.getAsObject() ? part.getAsObject()->getString("file").value_or("") : "";
    if (!isPartFile(file))
      return makeError("part " + Twine(description.files.size()) +
                       " has no \"file\" of the form part-<i>.bc");
    description.files.emplace_back(file);
  }
  return description;
}

Expected<std::vector<std::string>> findPartFiles(StringRef folder) {
  std::vector<std::string> files;
  std::error_code code;
  for (sys::fs::directory_iterator entry(folder, code, false), end; entry != end && !code;
       entry.increment(code))
    if (isPartFile(sys::path::filename(entry->path())) && !sys::fs::is_directory(entry->path()))
      files.push_back(entry->path());
  if (code)
    return fileError(folder, "cannot list: " + code.message());
  llvm::sort(files);
  return files;
}

} // namespace kerf
