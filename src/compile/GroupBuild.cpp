#include "compile/GroupBuild.h"

#include "index/Assembly.h"
#include "plan/GroupLayout.h"
#include "plan/LinkGroups.h"
#include "plan/SharedCallees.h"

using namespace llvm;

namespace kerf {

/// By default, so many buckets' instructions take about a second of code generation.
constexpr uint64_t bucketsInLargeGroup = 4;

static SmallVector<uint32_t> callersFirst(const Grouping &grouping) {
  SmallVector<uint32_t> order = to_vector(seq<uint32_t>(grouping.groups.size()));
  std::ranges::stable_sort(order, std::greater(),
                           [&](uint32_t number) { return grouping.groups[number].stage; });
  return order;
}

/// Only the groups' objects tell which of such constants are still needed.
static bool variablesComeLast(const Grouping &grouping) {
  return is_contained(grouping.sharing, Sharing::OnDemand);
}

void GroupBuild::formBuckets() {
  const CompileOptions &options = context.options;
  std::string &reason = lessons.reasonToStayWhole;
  if (!options.optimizesWhole && reason.empty())
    reason = options.codegen.optimizerLevel == 0
                 ? "at -O0 nothing may be removed"
                 : reasonForOneGroup(program->index(), context.target);
  if (!options.optimizesWhole && reason.empty())
    reason = bucketing.reasonToStayWhole(program->index(), context);
  grouping = bucketing.form(*program, context, options.optimizesWhole || !reason.empty(), lessons);
}

/// The optimizer would end by laying out LDS. After that, a function's LDS no longer ties it to its
/// kernels.
Error GroupBuild::layOutLds() {
  program.reset();
  Expected<TaskResult> result =
      context.tasks.answerNow({.module = input.str(), .work = Work::LayOutLds});
  if (!result)
    return result.takeError();
  notes.warnings = std::move(result->warnings);
  notes.choices.emplace_back(
      "laying out LDS before optimizing, since it ties many functions that a table reaches");
  return context.read(result->code).moveInto(program);
}

Error GroupBuild::cut(std::unique_ptr<Program> read) {
  program = std::move(read);
  formBuckets();
  if (grouping.rules.untying == Untying::BySummaries && !context.steersModulePasses() &&
      gainsFromLaidOutLds(program->index(), context.target, grouping)) {
    if (Error error = layOutLds())
      return error;
    formBuckets();
  }
  return cutIntoPieces();
}

Error GroupBuild::cutIntoPieces() {
  const Index &index = program->index();
  if (bucketing.leavesUncut(grouping)) {
    grouping.groups.resize(1);
    calls.reset();
    localNames.clear();
    pieces = std::vector<Piece>(1);
    pieces.front().extracted.module = program->bytes();
    return Error::success();
  }

  Expected<Layout> layout = layOutGroups(index, context.target, grouping);
  if (!layout)
    return layout.takeError();
  Expected<std::vector<ExtractedPiece>> extracted =
      extractForKeys(*program, *layout, /*forMerging=*/!grouping.rules.endsInBitcode);
  if (!extracted)
    return extracted.takeError();
  calls.emplace(index, context.target, grouping, *layout, *extracted);
  localNames = std::move(layout->localNames);
  pieces = std::vector<Piece>(extracted->size() + 1);
  for (auto [own, piece] : zip_first(*extracted, pieces))
    piece.extracted = std::move(own);
  return Error::success();
}

const Group &GroupBuild::groupOf(uint32_t number) const {
  return number < grouping.groups.size() ? grouping.groups[number] : grouping.variables;
}

bool GroupBuild::isLarge(const Group &group) const {
  return group.functions > 1 &&
         group.instructions >= bucketsInLargeGroup * context.options.bucketSize &&
         bucketing.cutsAgain(program->index(), grouping, group, context.options);
}

TaskRequest GroupBuild::borderOf(uint32_t number) const {
  return calls && number < grouping.groups.size() ? calls->describe(number) : TaskRequest();
}

StepGraph GroupBuild::compile() {
  StepGraph graph;
  SmallVector<uint32_t> order = to_vector(seq<uint32_t>(grouping.groups.size()));
  std::ranges::stable_sort(order, {},
                           [&](uint32_t number) { return grouping.groups[number].stage; });
  for (uint32_t number : order) {
    const Group &group = grouping.groups[number];
    ArrayRef<uint32_t> needs = calls ? calls->needsOf(number) : ArrayRef<uint32_t>();
    bool cutsAgain = isLarge(group);
    Step &step = graph.add(
        {.out = {utostr(number)}, .instructions = group.instructions * (cutsAgain ? 2 : 1)});
    for (uint32_t needed : needs)
      step.in.push_back(utostr(needed));
    step.action = [this, number, needs, cutsAgain](StepContext &) {
      pieces[number].isLost = any_of(needs, [&](uint32_t needed) { return pieces[needed].isLost; });
      return pieces[number].isLost ? StepGraph() : compileGroup(number, cutsAgain);
    };
  }
  if (!calls)
    return graph;
  if (!variablesComeLast(grouping))
    graph.add({.action = [this](StepContext &) { return compileVariables({}); }});
  graph.then([this](StepContext &) { return review(); });
  return graph;
}

StepGraph GroupBuild::compileGroup(uint32_t number, bool cutsAgain) {
  const Index &index = program->index();
  ExtractedPiece &piece = pieces[number].extracted;
  TaskRequest request = borderOf(number);
  request.work = Work::OptimizeAndGenerate;
  // Pieces that end in bitcode are joined as text, which one piece can just as well give at once.
  if (cutsAgain || (!calls && grouping.rules.endsInBitcode)) {
    request.work = Work::Optimize;
    for (Summary &callee : request.callees)
      callee.facts.clear();
    if (request.maxima)
      request.maxima = Maxima();
  }
  // A large group with a border keeps its module, in case it must stay in one piece after all.
  request.module =
      cutsAgain && request.hasBorder() ? piece.module : std::exchange(piece.module, "");
  const Group &group = groupOf(number);
  return context.tasks.answer(
      std::move(request), context.describe(index, group, group.name(index)),
      [=, this](TaskResult result) { return accept(number, std::move(result), cutsAgain); });
}

Expected<StepGraph> GroupBuild::accept(uint32_t number, TaskResult result, bool cutsAgain) {
  Piece &piece = pieces[number];
  piece.result.warnings = std::move(result.warnings);
  for (const std::string &name : result.foundCallees)
    piece.foundCallees.emplace_back(piece.extracted.renaming.programName(name));
  piece.result.summaries = std::move(result.summaries);
  piece.result.maxima = result.maxima;
  std::string failure = piece.extracted.renaming.withProgramNames(result.needsWholeModule);
  if (cutsAgain && failure.empty() && piece.foundCallees.empty()) {
    if (calls)
      calls->record(number, piece.result.summaries, {});
    return buildOptimized(number, result.code);
  }
  piece.result.object = std::move(result.code);
  complete(number, failure);
  return StepGraph();
}

Expected<StepGraph> GroupBuild::buildOptimized(uint32_t number, StringRef module) {
  Piece &piece = pieces[number];
  OptimizedBuild &build = piece.build.emplace(context, borderOf(number));
  Expected<std::unique_ptr<Program>> optimized = context.read(module);
  if (Error error = optimized ? build.cut(std::move(*optimized)) : optimized.takeError())
    return error;
  if (!build.reasonNotToCut.empty()) {
    piece.result.choices.push_back("compiling a large bucket whole, because " +
                                   build.reasonNotToCut);
    return compileGroup(number, /*cutsAgain=*/false);
  }
  StepGraph graph = build.compile();
  graph.then([this, number, &piece, &build](StepContext &) -> Error {
    if (build.failure.empty()) {
      std::vector<std::string> earlier = std::move(piece.result.warnings);
      if (Error error = build.merge({}).moveInto(piece.result))
        return error;
      piece.result.warnings.insert(piece.result.warnings.begin(), earlier.begin(), earlier.end());
    }
    complete(number, build.failure);
    return Error::success();
  });
  return graph;
}

/// Is called once the piece has its object, or has failed to get it.
void GroupBuild::complete(uint32_t number, StringRef failure) {
  if (number == grouping.groups.size())
    return;
  Piece &piece = pieces[number];
  piece.failure = failure;
  piece.isLost |= !failure.empty() || !piece.foundCallees.empty();
  if (calls && !piece.isLost) {
    calls->record(number, piece.result.summaries, piece.result.maxima);
    if ((piece.isLost = !calls->isComplete(number)))
      piece.failure = "the back end left no summary of a shared callee";
  }
}

Expected<StepGraph> GroupBuild::compileVariables(const StringSet<> &demanded) {
  Expected<std::vector<ExtractedPiece>> extracted = extractForKeys(
      *program, layOutVariables(program->index(), context.target, grouping, demanded),
      /*forMerging=*/!grouping.rules.endsInBitcode);
  if (!extracted)
    return extracted.takeError();
  pieces.back().extracted = std::move(extracted->front());

  return compileGroup(grouping.groups.size(), isLarge(grouping.variables));
}

/// Drops the groups of shared callees that were inlined or optimized away in all their callers.
/// Returns the symbols that the other groups need.
StringSet<> GroupBuild::dropUnusedGroups() {
  const Index &index = program->index();
  StringSet<> demanded;
  auto isNeeded = [&](SymbolId id) {
    const Symbol &symbol = index[id];
    // An address may be taken by a group of any stage, or by a variable.
    if (symbol.escapes())
      return true;
    return endsLocal(index, grouping, id)
               ? demanded.contains(symbol.unescapedName())
               : !symbol.isDiscardableIfUnused() || !symbol.listedIn.empty();
  };
  for (uint32_t number : callersFirst(grouping)) {
    const Group &group = grouping.groups[number];
    Piece &piece = pieces[number];
    if (group.stage != Group::lastStage && !group.isMain && none_of(group.symbols, isNeeded))
      piece.result = {};
    if (const std::string &object = piece.result.object; !object.empty())
      for (const std::string &name : context.backEnd.undefinedSymbols(object))
        demanded.insert(piece.extracted.renaming.programName(name));
  }
  return demanded;
}

/// Starts again with what has been learnt, if a group has failed or the objects cannot be joined.
Expected<StepGraph> GroupBuild::review() {
  for (const Piece &piece : pieces) {
    if (piece.failure.empty() && piece.foundCallees.empty())
      continue;
    lessons.reasonToCopy = piece.failure;
    for (const std::string &name : piece.foundCallees)
      lessons.foundCallees.push_back(program->index().find(name));
    normalize(lessons.foundCallees);
    return startAgain();
  }
  StringSet<> demanded = dropUnusedGroups();
  Expected<StepGraph> graph =
      variablesComeLast(grouping) ? compileVariables(demanded) : StepGraph();
  if (graph)
    graph->then([this](StepContext &) -> Expected<StepGraph> {
      StringRef conflict = context.backEnd.findConflict(objects());
      if (conflict.empty())
        return StepGraph();
      lessons.reasonToStayWhole = conflict;
      return startAgain();
    });
  return graph;
}

Expected<StepGraph> GroupBuild::startAgain() {
  formBuckets();
  if (Error error = cutIntoPieces())
    return error;
  return compile();
}

std::vector<PieceObject> GroupBuild::objects() const {
  std::vector<PieceObject> objects;
  for (const Piece &piece : pieces) {
    if (const std::string &object = piece.result.object; !object.empty()) {
      bool hasCode = context.backEnd.hasFunctions(object);
      objects.push_back({object, &piece.extracted.renaming, hasCode, hasCode});
    }
  }
  return objects;
}

Expected<BuildResult> GroupBuild::merge(const Visibilities &visibilities) {
  BuildResult result = notes;
  if (!lessons.reasonToStayWhole.empty())
    result.fallbacks.push_back("optimizing the module as one bucket, because " +
                               lessons.reasonToStayWhole);
  else if (!lessons.reasonToCopy.empty())
    result.fallbacks.push_back("compiling with copies of shared callees, because " +
                               lessons.reasonToCopy);

  // Each copy of a function has its warnings.
  StringSet<> earlier;
  for (const Piece &piece : pieces) {
    append_range(result.fallbacks, piece.result.fallbacks);
    append_range(result.choices, piece.result.choices);
    for (const std::string &warning : piece.result.warnings)
      if (!earlier.contains(warning) || bucketing.repeats(warning))
        result.warnings.push_back(piece.extracted.renaming.withProgramNames(warning));
    earlier.insert_range(piece.result.warnings);
  }
  JoinOptions options{localNames, visibilities, !assemblyMaySpanFunctions(program->index())};
  if (Error error = context.backEnd.join(objects(), options).moveInto(result.object))
    return error;
  return result;
}

} // namespace kerf
