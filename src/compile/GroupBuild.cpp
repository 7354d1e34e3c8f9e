#include "compile/GroupBuild.h"

#include "compile/PartBuild.h"
#include "compile/UnitBuild.h"
#include "plan/GroupLayout.h"
#include "plan/LinkGroups.h"
#include "plan/SharedCallees.h"
#include "plan/SourceBuckets.h"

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

static bool isBucket(const Group &group) {
  return any_of(group.ties, [](Tie tie) { return tie.reason == Reason::Bucket; });
}

/// A compile's group is worth cutting again only if it has several kernels that something ties. A
/// bucket has merely grown.
static bool gainsFromParts(const Index &index, const Group &group, const CompileOptions &options) {
  return !options.job()->endsInBitcode && options.codegen.optimizerLevel > 0 &&
         count_if(group.symbols, [&](SymbolId id) { return index[id].isKernel(); }) > 1 &&
         !isBucket(group);
}

/// Returns why a link's callers cannot be compiled apart from their callees, or nothing.
static std::string findObstacleToSummaries(const CompileOptions &options) {
  for (StringRef option : options.codegen.llvmOptions)
    if (option.contains("closed-world") || option.contains("function-calls"))
      return "'" + option.str() + "' needs every function beside its callers";
  return options.toolchain.obstacleToStandIns;
}

GroupRules GroupBuild::rulesOfLink() const {
  const CompileOptions &options = context.options;
  bool hasSummaries = reasonToCopy.empty() && findObstacleToSummaries(options).empty();
  return {.internalizesFunctions = options.codegen.internalizesFunctions(),
          .untying = !context.target.mergesObjects ? Untying::None
                     : hasSummaries                ? Untying::BySummaries
                                                   : Untying::ByCopying,
          .largeWeight = options.bucketSize,
          .foundCallees = foundCallees};
}

void GroupBuild::formBuckets() {
  const Index &index = program->index();
  bool wantsWhole = context.options.optimization == Optimization::Whole;
  if (!wantsWhole && reasonToStayWhole.empty())
    reasonToStayWhole = context.options.codegen.optimizerLevel == 0
                            ? "at -O0 nothing may be removed"
                            : reasonForOneGroup(index, context.target);
  const ClangJob *job = context.options.job();
  bool isWhole = wantsWhole || !reasonToStayWhole.empty();
  if (job) {
    grouping =
        formGroups(index, context.target, isWhole, {true, job->endsInBitcode, job->internalizes()});
    packUnoptimized(index, grouping, context.options.bucketSize, context.options.bucketsMayGrow);
  } else if (isWhole) {
    grouping = formGroups(index, context.target, /*whole=*/true);
  } else {
    grouping = formLinkGroups(*program, context.target, rulesOfLink());
  }
}

/// Replaces the program by what the toolchain makes of the whole of it.
Error GroupBuild::lower(Work work) {
  TaskRequest request{.module = input.getBuffer().str(), .work = work};
  program.reset();
  Expected<TaskResult> result = context.tasks.runNow(request, /*instructions=*/0);
  if (!result)
    return result.takeError();
  (work == Work::LayOutLds ? hasLaidOutLds : hasRunModulePasses) = true;
  warningsOfLowering = std::move(result->warnings);
  return context.read({result->code, input.getBufferIdentifier()}).moveInto(program);
}

void GroupBuild::connectPieces() {
  for (uint32_t number : callersFirst(grouping)) {
    pieces[number].needsLeft = calls->needsOf(number).size();
    for (uint32_t needed : calls->needsOf(number)) {
      pieces[needed].followers.push_back(number);
      pieces[needed].workAfter =
          std::max(pieces[needed].workAfter,
                   pieces[number].workAfter + grouping.groups[number].instructions);
    }
  }
}

Error GroupBuild::cut(std::unique_ptr<Program> read) {
  program = std::move(read);
  if (context.options.optimization == Optimization::None) {
    // The module passes also replace variadic functions, for which there can be no stand-in.
    const Index &index = program->index();
    auto mayBeVariadic = [&](const Symbol &symbol) {
      return context.target.countsCallees && symbol.hasBody() && symbol.hasUnusualParameters;
    };
    bool lowers = context.options.toolchain.isOwn() &&
                  (context.needsLowering(index) || any_of(index.symbols, mayBeVariadic));
    if (Error error = lowers ? lower(Work::RunModulePasses) : Error::success())
      return error;
    return cutIntoPieces();
  }
  formBuckets();
  // The optimizer would end by laying out LDS. After that, a function's LDS no longer ties it to
  // its kernels.
  if (grouping.rules.untying == Untying::BySummaries && !context.steersModulePasses() &&
      gainsFromLaidOutLds(program->index(), context.target, grouping)) {
    if (Error error = lower(Work::LayOutLds))
      return error;
    formBuckets();
  }
  return cutIntoPieces();
}

Error GroupBuild::cutIntoPieces() {
  const Index &index = program->index();
  // A small source is not worth the second compiler that its variables would need.
  isUncut = context.options.optimization == Optimization::None ||
            (context.options.job() && grouping.groups.size() <= 1);
  if (isUncut)
    grouping.groups.resize(1);
  if (isUncut) {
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
  connectPieces();
  return Error::success();
}

const Group &GroupBuild::groupOf(uint32_t number) const {
  return number < grouping.groups.size() ? grouping.groups[number] : grouping.variables;
}

bool GroupBuild::isLarge(const Group &group) const {
  if (context.options.job() && !gainsFromParts(program->index(), group, context.options))
    return false;
  // A bucket that has grown for the sake of its copies is not worth cutting again.
  if (grouping.rules.untying != Untying::None && isBucket(group))
    return false;
  return group.functions > 1 &&
         group.instructions >= bucketsInLargeGroup * context.options.bucketSize;
}

Error GroupBuild::compileInOnePiece(uint32_t number, TaskId origin, StringRef reason) {
  Piece &piece = pieces[number];
  piece.result.choices.push_back(("compiling a large group in one piece, because " + reason).str());
  piece.staysInOnePiece = true;
  piece.extracted.module = std::move(piece.unoptimized);
  std::vector<Task> tasks;
  tasks.push_back(makeTask(number));
  context.tasks.add(std::move(tasks), origin);
  return Error::success();
}

Error GroupBuild::buildOptimized(uint32_t number, TaskId origin, bool inParts, StringRef conflict) {
  Piece &piece = pieces[number];
  MemoryBufferRef module(piece.extracted.module, input.getBufferIdentifier());
  Expected<std::unique_ptr<Program>> optimized = context.read(module);
  if (!optimized)
    return optimized.takeError();

  constexpr StringLiteral copying = "compiling a large group with copies of its callees, because ";
  std::string reason =
      inParts ? "" : findReasonForParts((*optimized)->index(), context, hasRunModulePasses);
  TaskRequest border = calls ? calls->describe(number) : TaskRequest();
  // Parts would need the bodies of the callees in other groups.
  if (border.hasBorder() && !reason.empty())
    return compileInOnePiece(number, origin, reason);
  if (!reason.empty())
    piece.result.choices.push_back(copying.str() + reason);
  auto retry = [this, &piece, number, copying, hasBorder = border.hasBorder()](
                   TaskId self, const std::string &failure, bool isConflict) {
    if (hasBorder)
      return complete(number, self, failure);
    if (!isConflict)
      piece.result.fallbacks.push_back(copying.str() + failure);
    return buildOptimized(number, self, /*inParts=*/true, isConflict ? failure : "");
  };
  if (inParts || !reason.empty())
    piece.builds.push_back(std::make_unique<PartBuild>(context, conflict));
  else
    piece.builds.push_back(std::make_unique<UnitBuild>(context, std::move(border), retry));

  Build &build = *piece.builds.back();
  if (Error error = build.cut(std::move(*optimized)))
    return error;
  build.schedule(origin, [this, &piece, &build, number](TaskId self) -> Error {
    Expected<BuildResult> result = build.merge({});
    if (!result)
      return result.takeError();
    result->warnings.insert(result->warnings.begin(), piece.result.warnings.begin(),
                            piece.result.warnings.end());
    append_range(result->fallbacks, piece.result.fallbacks);
    result->choices = std::move(piece.result.choices);
    piece.result = std::move(*result);
    return complete(number, self, "");
  });
  return Error::success();
}

Error GroupBuild::accept(uint32_t number, TaskId self, TaskResult result) {
  Piece &piece = pieces[number];
  piece.result.warnings = std::move(result.warnings);
  for (const std::string &name : result.foundCallees)
    piece.foundCallees.emplace_back(piece.extracted.renaming.programName(name));
  piece.result.summaries = std::move(result.summaries);
  piece.result.maxima = result.maxima;
  std::string failure = piece.extracted.renaming.withProgramNames(result.needsWholeModule);
  if (isLarge(groupOf(number)) && !piece.staysInOnePiece && failure.empty() &&
      piece.foundCallees.empty()) {
    if (calls)
      calls->record(number, piece.result.summaries, {});
    piece.extracted.module = std::move(result.code);
    return buildOptimized(number, self);
  }
  piece.result.objects.push_back(std::move(result.code));
  return complete(number, self, failure);
}

Task GroupBuild::makeTask(uint32_t number) {
  const Index &index = program->index();
  const Group &group = groupOf(number);
  Piece &piece = pieces[number];
  if (context.options.optimization == Optimization::None) {
    context.tasks.expect(index.symbols.size());
    return makeStep({}, [this, number](TaskId self) { return buildOptimized(number, self); });
  }
  Task task{.workAfter = piece.workAfter, .renaming = &piece.extracted.renaming};
  TaskRequest request;
  if (number < grouping.groups.size() && calls) {
    for (uint32_t needed : calls->needsOf(number)) {
      task.after.push_back(pieces[needed].lastTask);
      piece.isLost |= pieces[needed].isLost;
    }
    if (piece.isLost)
      return makeStep({}, [this, number](TaskId self) { return complete(number, self, ""); });
    request = calls->describe(number);
  }

  request.work = Work::OptimizeAndGenerate;
  // Pieces that end in bitcode are joined as text, which one piece can just as well give at once.
  if ((isLarge(group) && !piece.staysInOnePiece) || (isUncut && grouping.rules.endsInBitcode)) {
    request.work = Work::Optimize;
    if (request.hasBorder())
      piece.unoptimized = piece.extracted.module;
    for (Summary &callee : request.callees)
      callee.facts.clear();
    if (request.maxima)
      request.maxima = Maxima();
    // Its code is generated by later tasks.
    task.workAfter += group.instructions;
  }
  request.module = std::move(piece.extracted.module);
  task.record = context.describe(index, group, group.name(index));
  task.prepare = [request = std::move(request)](TaskId) mutable { return std::move(request); };
  task.accept = [this, number](TaskId self, TaskResult result) {
    return accept(number, self, std::move(result));
  };
  return task;
}

/// Is called once the piece has its objects, or has failed to get them.
Error GroupBuild::complete(uint32_t number, TaskId self, StringRef failure) {
  Piece &piece = pieces[number];
  piece.lastTask = self;
  if (number == grouping.groups.size())
    return variablesComeLast() ? finish(self) : countDown(self);
  piece.failure = failure;
  piece.isLost |= !failure.empty() || !piece.foundCallees.empty();
  if (calls && !piece.isLost) {
    calls->record(number, piece.result.summaries, piece.result.maxima);
    if ((piece.isLost = !calls->isComplete(number)))
      piece.failure = "the back end left no summary of a shared callee";
  }

  std::vector<Task> tasks;
  for (uint32_t follower : piece.followers)
    if (--pieces[follower].needsLeft == 0)
      tasks.push_back(makeTask(follower));
  if (!tasks.empty())
    context.tasks.add(std::move(tasks), self);
  return countDown(self);
}

/// Only the groups' objects tell which of such constants are still needed.
bool GroupBuild::variablesComeLast() const {
  return is_contained(grouping.sharing, Sharing::OnDemand);
}

void GroupBuild::schedule(std::optional<TaskId> origin, Done done) {
  whenDone = std::move(done);
  piecesLeft = grouping.groups.size();
  std::vector<Task> tasks;
  if (!isUncut && !variablesComeLast()) {
    ++piecesLeft;
    tasks.push_back(makeStep({}, [this](TaskId self) { return scheduleVariables(self, {}); }));
  }
  for (auto [number, group] : enumerate(grouping.groups)) {
    if (pieces[number].needsLeft == 0)
      tasks.push_back(makeTask(number));
    else
      context.tasks.expect(group.functions);
  }
  if (tasks.empty()) {
    ++piecesLeft;
    tasks.push_back(makeStep({}, [this](TaskId self) { return countDown(self); }));
  }
  context.tasks.add(std::move(tasks), origin);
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
    for (const std::string &object : piece.result.objects)
      for (const std::string &name : context.backEnd.undefinedSymbols(object))
        demanded.insert(piece.extracted.renaming.programName(name));
  }
  return demanded;
}

Error GroupBuild::countDown(TaskId origin) {
  if (--piecesLeft > 0)
    return Error::success();
  if (isUncut)
    return whenDone(origin);
  for (const Piece &piece : pieces) {
    if (piece.failure.empty() && piece.foundCallees.empty())
      continue;
    reasonToCopy = piece.failure;
    for (const std::string &name : piece.foundCallees)
      foundCallees.push_back(program->index().find(name));
    normalize(foundCallees);
    return startAgain(origin);
  }
  StringSet<> demanded = dropUnusedGroups();
  return variablesComeLast() ? scheduleVariables(origin, demanded) : finish(origin);
}

Error GroupBuild::scheduleVariables(TaskId origin, const StringSet<> &demanded) {
  Expected<std::vector<ExtractedPiece>> extracted = extractForKeys(
      *program, layOutVariables(program->index(), context.target, grouping, demanded),
      /*forMerging=*/!grouping.rules.endsInBitcode);
  if (!extracted)
    return extracted.takeError();
  pieces.back().extracted = std::move(extracted->front());

  std::vector<Task> tasks;
  tasks.push_back(makeTask(grouping.groups.size()));
  context.tasks.add(std::move(tasks), origin);
  return Error::success();
}

Error GroupBuild::startAgain(TaskId self) {
  // The task in hand may belong to a piece's own build.
  spent.push_back(std::move(pieces));
  formBuckets();
  if (Error error = cutIntoPieces())
    return error;
  schedule(self, whenDone);
  return Error::success();
}

/// Starts again with one group, if the groups' objects cannot be joined.
Error GroupBuild::finish(TaskId self) {
  StringRef conflict = context.backEnd.findConflict(objects());
  if (conflict.empty())
    return whenDone(self);
  reasonToStayWhole = conflict;
  return startAgain(self);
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
  BuildResult result{.warnings = warningsOfLowering};
  if (!reasonToStayWhole.empty())
    result.fallbacks.push_back("optimizing the module as one group, because " + reasonToStayWhole);
  else if (!reasonToCopy.empty())
    result.fallbacks.push_back("compiling with copies of shared callees, because " + reasonToCopy);
  if (hasLaidOutLds)
    result.choices.emplace_back(
        "laying out LDS before optimizing, since it ties many functions that a table reaches");
  // Each copy of a function has its warnings. Those of a link that name neither a function nor a
  // place cannot be told apart, and lld gives one for each case.
  auto isAnonymous = [&](StringRef warning) {
    return !context.options.job() && warning.contains("<unknown>:0:0") && !warning.contains('\'');
  };
  StringSet<> earlier;
  for (const Piece &piece : pieces) {
    append_range(result.fallbacks, piece.result.fallbacks);
    append_range(result.choices, piece.result.choices);
    for (const std::string &warning : piece.result.warnings)
      if (!earlier.contains(warning) || isAnonymous(warning))
        result.warnings.push_back(piece.extracted.renaming.withProgramNames(warning));
    earlier.insert_range(piece.result.warnings);
  }
  if (Error error =
          context.backEnd.join(objects(), {localNames, visibilities}).moveInto(result.objects))
    return error;
  return result;
}

} // namespace kerf
