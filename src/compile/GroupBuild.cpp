#include "compile/GroupBuild.h"

#include "compile/PartBuild.h"
#include "compile/UnitBuild.h"
#include "plan/Buckets.h"
#include "plan/GroupLayout.h"
#include "plan/SourceBuckets.h"

using namespace llvm;

namespace kerf {

/// By default, so many buckets' instructions take about a second of code generation.
constexpr uint64_t bucketsInLargeGroup = 4;

/// A compile's group is worth cutting again only if it has several kernels that something ties. A
/// bucket has merely grown.
static bool gainsFromParts(const Index &index, const Group &group, const CompileOptions &options) {
  return !options.job()->endsInBitcode && options.codegen.optimizerLevel > 0 &&
         count_if(group.symbols, [&](SymbolId id) { return index[id].isKernel(); }) > 1 &&
         none_of(group.ties, [](Tie tie) { return tie.reason == Reason::Bucket; });
}

void GroupBuild::formBuckets() {
  const Index &index = program->index();
  bool wantsWhole = context.options.optimization == Optimization::Whole;
  if (!wantsWhole && reasonToStayWhole.empty())
    reasonToStayWhole = context.options.codegen.optimizerLevel == 0
                            ? "at -O0 nothing may be removed"
                            : reasonForOneGroup(index, context.target);
  const ClangJob *job = context.options.job();
  grouping =
      formGroups(index, context.target, wantsWhole || !reasonToStayWhole.empty(),
                 job ? GroupRules{true, job->endsInBitcode, job->internalizes()} : GroupRules());
  if (job)
    packUnoptimized(index, grouping, context.options.bucketSize, context.options.bucketsMayGrow);
  else if (context.options.toolchain)
    packGroups(index, grouping, context.options.bucketSize);
}

Error GroupBuild::cut(std::unique_ptr<Program> read) {
  program = std::move(read);
  const Index &index = program->index();
  formBuckets();
  // A small source is not worth the second compiler that its variables would need.
  isUncut = context.options.job() && grouping.groups.size() <= 1;
  if (isUncut)
    grouping.groups.resize(1);
  if (!grouping.groups.empty())
    largest = &*std::ranges::max_element(grouping.groups, {}, &Group::instructions);
  if (isUncut) {
    localNames.clear();
    pieces = std::vector<Piece>(1);
    pieces.front().extracted.module = program->bytes();
    return Error::success();
  }

  Expected<Layout> layout = layOutGroups(index, context.target, grouping);
  if (!layout)
    return layout.takeError();
  Expected<std::vector<ExtractedPiece>> extracted = extractForKeys(*program, *layout);
  if (!extracted)
    return extracted.takeError();
  localNames = std::move(layout->localNames);
  pieces = std::vector<Piece>(extracted->size() + 1);
  for (auto [own, piece] : zip_first(*extracted, pieces))
    piece.extracted = std::move(own);
  return Error::success();
}

bool GroupBuild::isLarge(const Group &group) const {
  if (context.options.job() && !gainsFromParts(program->index(), group, context.options))
    return false;
  // Unless objects are merged, units make local symbols external for good, and two groups may each
  // have one of the same name.
  return group.functions > 1 &&
         group.instructions >= bucketsInLargeGroup * context.options.bucketSize &&
         (context.target.mergesObjects || &group == largest);
}

Error GroupBuild::buildOptimized(Piece &piece, TaskId origin, const Done &done, bool inParts) {
  MemoryBufferRef module(piece.extracted.module, input.getBufferIdentifier());
  Expected<std::unique_ptr<Program>> optimized = context.read(module);
  if (!optimized)
    return optimized.takeError();

  constexpr StringLiteral copying = "compiling a large group with copies of its callees, because ";
  std::string reason = inParts ? "" : findReasonForParts((*optimized)->index(), context);
  if (!reason.empty())
    piece.result.choices.push_back(copying.str() + reason);
  UnitBuild::Retry retry;
  if (context.options.toolchain)
    retry = [this, &piece, done, copying](TaskId self, const std::string &failure) {
      piece.result.fallbacks.push_back(copying.str() + failure);
      return buildOptimized(piece, self, done, /*inParts=*/true);
    };
  if (inParts || !reason.empty())
    piece.builds.push_back(std::make_unique<PartBuild>(context));
  else
    piece.builds.push_back(std::make_unique<UnitBuild>(module, context, std::move(retry)));

  Build &build = *piece.builds.back();
  if (Error error = build.cut(std::move(*optimized)))
    return error;
  build.schedule(origin, [&piece, &build, done](TaskId self) -> Error {
    Expected<BuildResult> result = build.merge({});
    if (!result)
      return result.takeError();
    piece.result.objects = std::move(result->objects);
    append_range(piece.result.warnings, result->warnings);
    append_range(piece.result.fallbacks, result->fallbacks);
    return done(self);
  });
  return Error::success();
}

/// `done` is called once the piece has its objects.
Task GroupBuild::makeTask(const Group &group, Piece &piece, Done done) {
  const Index &index = program->index();
  bool isBuiltAfter = isLarge(group);
  // Pieces that end in bitcode are joined as text, which one piece can just as well give at once.
  Work work = isBuiltAfter || (isUncut && grouping.rules.endsInBitcode) ? Work::Optimize
                                                                        : Work::OptimizeAndGenerate;
  return {.record = context.describe(index, group, group.name(index)),
          .prepare =
              [&piece, work](TaskId) {
                return TaskRequest{.module = std::move(piece.extracted.module), .work = work};
              },
          .accept =
              [this, &piece, isBuiltAfter, done = std::move(done)](TaskId self, TaskResult result) {
                piece.result.warnings = std::move(result.warnings);
                if (isBuiltAfter) {
                  piece.extracted.module = std::move(result.code);
                  return buildOptimized(piece, self, done);
                }
                piece.result.objects.push_back(std::move(result.code));
                return done(self);
              }};
}

void GroupBuild::schedule(std::optional<TaskId> origin, Done done) {
  whenDone = std::move(done);
  // The variables come last, since only the groups' objects tell which constants are still needed.
  auto countDown = [this](TaskId self) {
    return --groupsLeft == 0 ? scheduleVariables(self) : Error::success();
  };
  std::vector<Task> tasks;
  for (auto [group, piece] : zip_first(grouping.groups, pieces))
    tasks.push_back(makeTask(group, piece, countDown));
  if (tasks.empty())
    tasks.push_back(makeStep({}, countDown));
  groupsLeft = tasks.size();
  context.tasks.add(std::move(tasks), origin);
}

Error GroupBuild::scheduleVariables(TaskId origin) {
  if (isUncut)
    return whenDone(origin);
  StringSet<> demanded;
  for (const Piece &piece : pieces)
    for (const std::string &object : piece.result.objects)
      for (const std::string &name : context.backEnd.undefinedSymbols(object))
        demanded.insert(piece.extracted.renaming.programName(name));
  Expected<std::vector<ExtractedPiece>> extracted = extractForKeys(
      *program, layOutVariables(program->index(), context.target, grouping, demanded));
  if (!extracted)
    return extracted.takeError();
  pieces.back().extracted = std::move(extracted->front());

  std::vector<Task> tasks;
  tasks.push_back(
      makeTask(grouping.variables, pieces.back(), [this](TaskId self) { return finish(self); }));
  context.tasks.add(std::move(tasks), origin);
  return Error::success();
}

/// Starts again with one group, if the groups' objects cannot be joined.
Error GroupBuild::finish(TaskId self) {
  StringRef conflict = context.backEnd.findConflict(objects());
  if (conflict.empty())
    return whenDone(self);
  reasonToStayWhole = conflict;
  Expected<std::unique_ptr<Program>> again = context.read(input);
  if (Error error = again ? cut(std::move(*again)) : again.takeError())
    return error;
  schedule(self, whenDone);
  return Error::success();
}

std::vector<PieceObject> GroupBuild::objects() const {
  std::vector<PieceObject> objects;
  for (const Piece &piece : pieces) {
    for (const std::string &object : piece.result.objects) {
      bool hasCode = context.backEnd.hasFunctions(object);
      objects.push_back({object, &piece.extracted.renaming, hasCode, hasCode});
    }
  }
  return objects;
}

Expected<BuildResult> GroupBuild::merge(const Visibilities &visibilities) {
  BuildResult result;
  if (!reasonToStayWhole.empty())
    result.fallbacks.push_back("optimizing the module as one group, because " + reasonToStayWhole);
  // A compile's warnings name their function, and each copy of that has them.
  StringSet<> earlier;
  for (const Piece &piece : pieces) {
    append_range(result.fallbacks, piece.result.fallbacks);
    append_range(result.choices, piece.result.choices);
    for (const std::string &warning : piece.result.warnings)
      if (!earlier.contains(warning))
        result.warnings.push_back(piece.extracted.renaming.withProgramNames(warning));
    if (context.options.job())
      earlier.insert_range(piece.result.warnings);
  }
  if (Error error =
          context.backEnd.join(objects(), {localNames, visibilities}).moveInto(result.objects))
    return error;
  return result;
}

} // namespace kerf
