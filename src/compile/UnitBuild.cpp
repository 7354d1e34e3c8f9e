#include "compile/UnitBuild.h"

#include "index/Completeness.h"
#include "plan/Buckets.h"
#include "plan/UnitLayout.h"

using namespace llvm;

namespace kerf {

UnitBuild::UnitBuild(const BuildContext &context, TaskRequest given)
    : context(context), border(std::move(given)), maxima(border.maxima.value_or(Maxima())) {
  for (const Summary &callee : border.callees)
    facts[callee.function] = callee.facts;
}

/// Returns for each symbol what other pieces need of it. The names are left to fill in.
static std::vector<SharedCallee> findShared(const Index &index, ArrayRef<UnitCalls> calls,
                                            const TaskRequest &border) {
  std::vector<SharedCallee> shared(index.symbols.size());
  for (const UnitCalls &unit : calls) {
    for (SymbolId id : unit.callees)
      shared[id].isCalled = true;
    for (SymbolId id : unit.savingNothing)
      shared[id].savesNothing = true;
  }
  for (const SharedCallee &callee : border.sharedCallees) {
    if (SymbolId id = index.find(callee.function); id != noSymbol) {
      shared[id].isCalled |= callee.isCalled;
      // Only the calls of other groups have been kept from becoming tail calls.
      shared[id].savesNothing = callee.savesNothing && !index[id].tailCalled;
    }
  }
  return shared;
}

Error UnitBuild::cut(std::unique_ptr<Program> program) {
  const Index &index = program->index();
  Symbols compiled;
  for (const Summary &callee : border.callees)
    compiled.push_back(index.find(callee.function));
  normalize(compiled);

  // Generating code takes about half as long as optimizing too.
  std::vector<Unit> units =
      packUnits(index, formUnits(index, context.target, /*whole=*/false, compiled),
                {2 * context.options.bucketSize});
  auto [layout, calls] = layOutUnits(index, context.target, units, compiled);
  if (Error error = checkLinkedPieces(index, layout))
    return error;
  Expected<std::vector<ExtractedPiece>> extracted =
      extractForKeys(*program, layout, /*forMerging=*/true);
  if (!extracted)
    return extracted.takeError();

  std::vector<SharedCallee> shared = findShared(index, calls, border);
  for (auto [unit, unitCalls, piece] : zip_equal(units, calls, *extracted)) {
    DenseMap<StringRef, StringRef> ownNames = piece.renaming.ownNames();
    auto nameOf = [&](SymbolId id) {
      StringRef name = layout.nameOf(index, id);
      return ownNames.lookup_or(name, name).str();
    };
    TaskRequest request{.module = std::move(piece.module)};
    for (SymbolId callee : unitCalls.callees)
      request.callees.push_back({nameOf(callee)});
    for (SymbolId id : unit.symbols)
      if (shared[id].isCalled || shared[id].savesNothing)
        request.sharedCallees.emplace_back(shared[id]).function = nameOf(id);

    Timeline::Task record = context.describe(index, unit, unit.name(index));
    record.waitsForAllFunctions = unit.needsMaxima;
    record.isCallable = unit.hasCallable;
    pieces.push_back(
        {std::move(unit), std::move(record), std::move(request), std::move(piece.renaming)});
  }
  localNames = std::move(layout.localNames);
  return Error::success();
}

/// The caller holds the lock.
void UnitBuild::giveUp(uint32_t unit, const Twine &reason) {
  if (unit < firstGivenUp) {
    firstGivenUp = unit;
    reasonToGiveUp = reason.str();
  }
}

StepGraph UnitBuild::compileUnit(uint32_t unit) {
  Piece &piece = pieces[unit];
  std::unique_lock lock(mutex);
  for (Summary &callee : piece.request.callees) {
    StringRef name = piece.renaming.programName(callee.function);
    callee.facts = facts.lookup(name);
    if (callee.facts.empty())
      giveUp(unit, "the back end left no summary of '" + name + "'");
  }
  if (unit >= firstGivenUp)
    return {};
  // All callable functions are done, so the maxima are final.
  if (piece.unit.needsMaxima)
    piece.request.maxima = maxima;
  lock.unlock();
  return context.tasks.answer(std::move(piece.request), std::move(piece.record),
                              [this, unit](TaskResult result) {
                                accept(unit, std::move(result));
                                return StepGraph();
                              });
}

void UnitBuild::accept(uint32_t unit, TaskResult result) {
  Piece &piece = pieces[unit];
  std::scoped_lock lock(mutex);
  for (Summary &summary : result.summaries)
    facts[piece.renaming.programName(summary.function)] = std::move(summary.facts);
  raiseMaxima(maxima, result.maxima);
  if (!result.needsWholeModule.empty())
    giveUp(unit, piece.renaming.withProgramNames(result.needsWholeModule));
  piece.result = std::move(result);
}

StepGraph UnitBuild::compile() {
  // A unit that needs the maxima comes after all callable ones. It waits for one step that stands
  // for them all, so that the edges do not multiply.
  const std::string allCallables = "all callable units";
  std::optional<std::vector<std::string>> callables(std::in_place);
  StepGraph graph;
  for (auto [number, piece] : enumerate(pieces)) {
    if (piece.unit.needsMaxima && callables)
      graph.add({.in = *std::exchange(callables, std::nullopt), .out = {allCallables}});
    Step &step =
        graph.add({.out = {utostr(number)},
                   .action = [this, unit = number](StepContext &) { return compileUnit(unit); },
                   .instructions = piece.record.instructions});
    for (uint32_t needed : piece.unit.needs)
      step.in.push_back(utostr(needed));
    if (piece.unit.needsMaxima)
      step.in.push_back(allCallables);
    if (piece.unit.hasCallable && piece.unit.needsMaxima)
      step.out.push_back(allCallables);
    else if (piece.unit.hasCallable && callables)
      callables->push_back(utostr(number));
  }
  return graph;
}

std::vector<PieceObject> UnitBuild::objects() const {
  std::vector<PieceObject> objects;
  for (const Piece &piece : pieces)
    objects.push_back(
        {piece.result.code, &piece.renaming, piece.unit.functions > 0, piece.unit.placeInObject});
  return objects;
}

Expected<BuildResult> UnitBuild::merge(const Visibilities &visibilities) {
  BuildResult result{.maxima = maxima};
  for (const SharedCallee &callee : border.sharedCallees)
    if (auto found = facts.find(callee.function); found != facts.end())
      result.summaries.push_back({callee.function, found->second});
  for (const Piece &piece : pieces)
    for (const std::string &warning : piece.result.warnings)
      result.warnings.push_back(piece.renaming.withProgramNames(warning));
  if (Error error =
          context.backEnd.join(objects(), {localNames, visibilities}).moveInto(result.object))
    return error;
  return result;
}

} // namespace kerf
