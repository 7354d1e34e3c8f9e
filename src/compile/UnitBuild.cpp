#include "compile/UnitBuild.h"

#include "index/Completeness.h"
#include "plan/Buckets.h"
#include "plan/UnitLayout.h"

using namespace llvm;

namespace kerf {

/// A worker runs the module passes, because only a worker has the back end's options.
Error UnitBuild::lower(std::unique_ptr<Program> &program) {
  TaskRequest request{.module = program->bytes().str(), .work = Work::Lower};
  program.reset();
  if (Error error = context.tasks.runNow(request, /*instructions=*/0).moveInto(lowered))
    return error;
  return context.read({lowered.code, input.getBufferIdentifier()}).moveInto(program);
}

static TaskRequest makeRequest(const Index &index, const Layout &layout, const UnitCalls &calls,
                               ExtractedPiece &piece) {
  DenseMap<StringRef, StringRef> ownNames = piece.renaming.ownNames();
  auto nameOf = [&](SymbolId id) {
    StringRef name = layout.nameOf(index, id);
    return ownNames.lookup_or(name, name).str();
  };

  TaskRequest request{.module = std::move(piece.module)};
  for (SymbolId callee : calls.callees)
    request.callees.push_back({nameOf(callee), ""});
  for (SymbolId alias : calls.aliases)
    request.aliases.insert(request.aliases.end(), {nameOf(alias), nameOf(index.resolve(alias))});
  for (SymbolId function : calls.savingNothing)
    request.savingNothing.push_back(nameOf(function));
  return request;
}

void UnitBuild::finishOptimizing(TaskRequest border) {
  outside = std::move(border);
  outside.work = Work::FinishAndGenerate;
  for (const Summary &callee : outside.callees)
    summaries[callee.function] = callee.contents;
  maxima = outside.maxima.value_or(Maxima());
}

Error UnitBuild::cutIntoUnits(Program &program) {
  const Index &index = program.index();
  OtherGroups others;
  for (const Summary &callee : outside.callees)
    others.callees.push_back(index.find(callee.function));
  for (const std::string &name : outside.savingNothing)
    others.savingNothing.push_back(index.find(name));
  normalize(others.callees);
  normalize(others.savingNothing);

  std::vector<Unit> units =
      formUnits(index, context.target, !reasonToStayWhole.empty(), others.callees);
  // Generating code takes about half as long as optimizing too.
  if (context.options.toolchain)
    units = packUnits(index, std::move(units), {2 * context.options.bucketSize});
  else
    units = batchTinyUnits(index, std::move(units));
  auto [layout, calls] = layOutUnits(index, context.target, units, others);
  if (Error error = checkLinkedPieces(index, layout))
    return error;
  Expected<std::vector<ExtractedPiece>> extracted =
      extractForKeys(program, layout, /*forMerging=*/true);
  if (!extracted)
    return extracted.takeError();

  pieces.clear();
  for (auto [unit, unitCalls, piece] : zip_equal(units, calls, *extracted)) {
    Timeline::Task record = context.describe(index, unit, unit.name(index));
    record.waitsForAllFunctions = unit.needsMaxima;
    record.isCallable = unit.hasCallable;
    TaskRequest request = makeRequest(index, layout, unitCalls, piece);
    request.work = outside.work;
    pieces.push_back(
        {std::move(unit), std::move(record), std::move(request), std::move(piece.renaming)});
  }
  localNames = std::move(layout.localNames);
  return Error::success();
}

Error UnitBuild::cut(std::unique_ptr<Program> program) {
  if (reasonToStayWhole.empty())
    reasonToStayWhole = context.target.reasonToStayWhole(program->index());
  if (reasonToStayWhole.empty() && context.needsLowering(program->index()))
    if (Error error = lower(program))
      return error;
  spent = std::move(program);
  return cutIntoUnits(*spent);
}

/// The caller holds the lock.
void UnitBuild::giveUp(uint32_t unit, const Twine &reason) {
  if (unit < firstGivenUp && pieces.size() > 1) {
    firstGivenUp = unit;
    reasonToStayWhole = reason.str();
  }
}

std::optional<TaskRequest> UnitBuild::takeRequest(uint32_t unit) {
  Piece &piece = pieces[unit];
  std::scoped_lock lock(mutex);
  for (Summary &callee : piece.request.callees) {
    StringRef name = piece.renaming.programName(callee.function);
    callee.contents = summaries.lookup(name);
    if (callee.contents.empty())
      giveUp(unit, "the back end left no summary of '" + name + "'");
  }
  if (unit >= firstGivenUp)
    return std::nullopt;
  // All callable functions are done, so the maxima are final.
  if (piece.unit.needsMaxima)
    piece.request.maxima = maxima;
  return std::move(piece.request);
}

void UnitBuild::accept(uint32_t unit, TaskResult result) {
  Piece &piece = pieces[unit];
  std::scoped_lock lock(mutex);
  for (Summary &summary : result.summaries)
    summaries[piece.renaming.programName(summary.function)] = std::move(summary.contents);
  raiseMaxima(maxima, result.maxima);
  if (!result.needsWholeModule.empty())
    giveUp(unit, piece.renaming.withProgramNames(result.needsWholeModule));
  piece.result = std::move(result);
}

void UnitBuild::schedule(std::optional<TaskId> origin, Done done) {
  std::vector<Task> tasks;
  SmallVector<uint32_t, 2> places, callables;
  // A unit that needs the maxima comes after all callable ones. It waits for one task that stands
  // for them all, so that the edges do not multiply.
  std::optional<uint32_t> allCallables;
  for (auto [number, piece] : enumerate(pieces)) {
    if (piece.unit.needsMaxima && !allCallables) {
      allCallables = tasks.size();
      tasks.push_back(makeStep(callables, [](TaskId) { return Error::success(); }));
    }
    Task task{.record = std::move(piece.record),
              .renaming = &piece.renaming,
              .prepare = [this, unit = number](TaskId) { return takeRequest(unit); },
              .accept =
                  [this, unit = number](TaskId, TaskResult result) {
                    accept(unit, std::move(result));
                    return Error::success();
                  }};
    for (uint32_t needed : piece.unit.needs)
      task.needs.push_back(places[needed]);
    if (piece.unit.needsMaxima)
      task.needs.push_back(*allCallables);
    places.push_back(tasks.size());
    tasks.push_back(std::move(task));
    if (piece.unit.hasCallable && piece.unit.needsMaxima)
      allCallables = places.back();
    else if (piece.unit.hasCallable)
      callables.push_back(places.back());
  }
  tasks.push_back(makeStep(std::move(places), [this, done = std::move(done)](TaskId self) {
    return finish(self, done);
  }));
  context.tasks.add(std::move(tasks), origin);
}

/// Starts again with one unit, if the units turn out not to make up the whole module's code.
Error UnitBuild::finish(TaskId self, Done done) {
  if (reasonToStayWhole.empty())
    reasonToStayWhole = context.backEnd.findConflict(objects());
  if (reasonToStayWhole.empty() || pieces.size() == 1)
    return done(self);
  if (retry)
    return retry(self, reasonToStayWhole);

  firstGivenUp = UINT32_MAX;
  spent.reset();
  lowered = {};
  Expected<std::unique_ptr<Program>> program = context.read(input);
  if (Error error = program ? cut(std::move(*program)) : program.takeError())
    return error;
  schedule(self, std::move(done));
  return Error::success();
}

std::vector<PieceObject> UnitBuild::objects() const {
  std::vector<PieceObject> objects;
  for (const Piece &piece : pieces)
    objects.push_back(
        {piece.result.code, &piece.renaming, piece.unit.functions > 0, piece.unit.placeInObject});
  return objects;
}

Expected<BuildResult> UnitBuild::merge(const Visibilities &visibilities) {
  BuildResult result{.warnings = lowered.warnings, .maxima = maxima};
  for (const SharedCallee &callee : outside.sharedCallees)
    if (auto found = summaries.find(callee.function); found != summaries.end())
      result.summaries.push_back({callee.function, found->second});
  for (const Piece &piece : pieces)
    for (const std::string &warning : piece.result.warnings)
      result.warnings.push_back(piece.renaming.withProgramNames(warning));
  if (!reasonToStayWhole.empty())
    result.fallbacks.push_back("compiling the module as one unit, because " + reasonToStayWhole);
  if (Error error =
          context.backEnd.join(objects(), {localNames, visibilities}).moveInto(result.objects))
    return error;
  return result;
}

} // namespace kerf
