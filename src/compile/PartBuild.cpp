#include "compile/PartBuild.h"

#include "index/Assembly.h"
#include "index/Completeness.h"
#include "plan/Groups.h"
#include "plan/Parts.h"
#include "toolchain/StandIns.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr uint64_t mostParts = 64;
/// Copies may add half to the work. This many more instructions take as long as starting lld.
constexpr Cost freeInstructions = 1000;

/// A weight keeps only its three highest bits, so that most edits leave the plan as it is.
std::vector<Weight> weighRoughly(const Index &index) {
  std::vector<Weight> weights;
  for (const Symbol &symbol : index.symbols) {
    int dropped = std::max(bit_width(symbol.instructions) - 3, 0);
    Cost rounded = symbol.instructions >> dropped << dropped;
    weights.push_back({rounded, rounded});
  }
  return weights;
}

/// Takes as many parts as the copies allow. The count may not depend on the cores, or the bytes
/// would.
Plan planWithFewCopies(const Graph &graph, uint64_t partSize) {
  Plan whole = planGreedily(graph, 1);
  uint64_t parts = bit_floor(std::min<uint64_t>(whole.module.cost / partSize, mostParts));
  for (; parts > 1; parts /= 2) {
    Plan plan = planGreedily(graph, parts);
    Cost total = 0;
    for (const PlannedPart &part : plan.parts)
      total += part.weight.cost;
    if (total <= whole.module.cost * 3 / 2 + freeInstructions)
      return plan;
  }
  return whole;
}

} // namespace

std::string findReasonForParts(const Index &index, const BuildContext &context, bool isLowered) {
  if (!context.target.countsCallees)
    return "";
  if (!context.options.toolchain.obstacleToStandIns.empty())
    return context.options.toolchain.obstacleToStandIns;
  if (StringRef reason = context.target.reasonToStayWhole(index); !reason.empty())
    return reason.str();
  if (!isLowered && context.needsLowering(index))
    return "the back end has yet to lay out LDS, or to change which function calls which";
  return findObstacleToStandIns(index);
}

Error PartBuild::cut(std::unique_ptr<Program> program) {
  const Index &index = program->index();
  const Target &target = context.target;
  if (reasonToStayWhole.empty())
    reasonToStayWhole = target.reasonToStayWhole(index);
  LinkOptions options{.isLowered = false};
  PartTies ties(index, target, options);
  CallGraph graph =
      buildCallGraph(index, weighRoughly(index), ties, target, options, Strategy::Best);
  Plan plan = planWithFewCopies(graph.nodes, reasonToStayWhole.empty() ? context.options.bucketSize
                                                                       : UINT64_MAX);
  if (plan.parts.empty())
    plan.parts.emplace_back();

  Layout layout = layOutParts(*program, target, ties, graph, plan, options);
  for (const auto &[id, name] : to_vector(layout.promoted))
    layout.promoteUntilMerged(index, id, name);
  if (Error error = checkLinkedPieces(index, layout))
    return error;
  Expected<std::vector<ExtractedPiece>> extracted =
      extractForKeys(*program, layout, /*forMerging=*/false);
  if (!extracted)
    return extracted.takeError();

  for (auto [contents, piece] : zip_equal(layout.pieces, *extracted)) {
    Group part;
    for (Member member : contents.members)
      if (member.isDefined())
        part.add(index, member.symbol);
    pieces.push_back({context.describe(index, part, part.name(index)), std::move(piece)});
  }
  localNames = std::move(layout.localNames);
  foldsCopies = !assemblyMaySpanFunctions(index);
  return Error::success();
}

StepGraph PartBuild::compile() {
  StepGraph graph;
  for (Piece &piece : pieces)
    graph.add({.action = [this, &piece](StepContext &) {
      return context.tasks.answer(
          {.module = std::move(piece.extracted.module), .work = Work::GenerateAlone},
          std::move(piece.record), [&piece](TaskResult result) {
            piece.result = std::move(result);
            return StepGraph();
          });
    }});
  return graph;
}

Expected<BuildResult> PartBuild::merge(const Visibilities &visibilities) {
  BuildResult result;
  std::vector<PieceObject> objects;
  // Each copy of a function has the function's warnings.
  StringSet<> earlier;
  for (const Piece &piece : pieces) {
    bool hasCode = context.backEnd.hasFunctions(piece.result.code);
    objects.push_back({piece.result.code, &piece.extracted.renaming, hasCode, hasCode});
    copy_if(piece.result.warnings, std::back_inserter(result.warnings),
            [&](const std::string &warning) { return !earlier.contains(warning); });
    earlier.insert_range(piece.result.warnings);
  }
  if (StringRef conflict = context.backEnd.findConflict(objects); !conflict.empty())
    return makeError(conflict);
  if (!reasonToStayWhole.empty())
    result.fallbacks.push_back("compiling the module as one part, because " + reasonToStayWhole);
  if (Error error = context.backEnd.join(objects, {localNames, visibilities, foldsCopies})
                        .moveInto(result.object))
    return error;
  return result;
}

} // namespace kerf
