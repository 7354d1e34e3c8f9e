#include "compile/TaskRunner.h"

#include "compile/Misses.h"
#include "jobs/TaskGraph.h"
#include "jobs/WorkerPool.h"
#include "support/Headroom.h"
#include "support/Threads.h"
#include "target/nvptx/Cubins.h"
#include "worker/Batch.h"

#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace kerf {
namespace {

/// With a launcher, the threads count other machines' cores.
unsigned mostLocalWorkers(const CompileOptions &options) {
  unsigned threads = threadCount(options.threads);
  return options.launcher ? std::min(threads, threadCount(0)) : threads;
}

class UnitCompiler {
public:
  UnitCompiler(ArrayRef<Unit> units, std::vector<UnitModule> &modules, ArrayRef<std::string> names,
               const CompileOptions &options, const Assembler &assembler, Cache &cache,
               Timeline &timeline)
      : units(units), modules(modules), names(names), options(options), assembler(assembler),
        cache(cache), timeline(timeline), workers(options, mostLocalWorkers(options)),
        misses(units.size()), results(units.size()) {
    commonKey.add(buildIdentity()).addList(options.codegen.toRecord()).add(assemblerIdentity);
  }

  Expected<UnitResults> run();

private:
  Timeline::Task &recordOf(uint32_t unit) { return timeline.tasks[firstRecord + unit]; }
  TaskRequest takeRequest(uint32_t unit);
  Key keyOf(const Record &request) const { return Key(commonKey).addList(request); }
  Error blame(uint32_t unit, const std::string &problem) const;
  void giveUp(uint32_t unit, const Twine &reason);
  void publish(uint32_t unit, TaskResult result);
  void keep(uint32_t unit, TaskResult result);
  bool lookUp(uint32_t unit, unsigned thread);
  Error generateHere(uint32_t unit, unsigned thread);
  size_t generateElsewhere(ArrayRef<uint32_t> batch, unsigned thread, std::string &reason);
  Error generate(ArrayRef<uint32_t> batch, unsigned thread);

  ArrayRef<Unit> units;
  std::vector<UnitModule> &modules;
  ArrayRef<std::string> names;
  const CompileOptions &options;
  const Assembler &assembler;
  Cache &cache;
  Timeline &timeline;
  /// One link may compile several modules.
  uint32_t firstRecord = timeline.tasks.size();
  /// Finding it reads the assembler, unless the cache remembers it.
  std::string assemblerIdentity =
      cache.isEnabled() || options.launcher ? cache.digestOf(assemblerKey(assembler)) : "";
  MissExplainer explainer{cache, options.codegen, assemblerIdentity};
  Key commonKey{"unit"};
  WorkerPool workers;
  /// The requests of the units that were looked up in vain, until they are done.
  std::vector<Record> misses;
  std::vector<TaskResult> results;

  std::mutex mutex;
  /// Of the units that are done, by the names in the program.
  StringMap<std::string> summaries;
  Maxima maxima = {};
  size_t done = 0;

  /// The lowest unit that needs the whole module. Units after it are of no more use; those before
  /// it are still compiled, so that the reason does not depend on the timing.
  std::atomic<uint32_t> firstGivenUp = UINT32_MAX;
  std::string reasonToGiveUp;
};

TaskRequest UnitCompiler::takeRequest(uint32_t unit) {
  TaskRequest request = std::move(modules[unit].request);
  std::scoped_lock lock(mutex);
  for (Summary &callee : request.callees) {
    StringRef name = modules[unit].programName(callee.function);
    callee.contents = summaries.lookup(name);
    if (callee.contents.empty())
      giveUp(unit, "the back end left no summary of '" + name + "'");
  }
  // Only kernels finish from now on, and they add nothing.
  if (units[unit].needsMaxima)
    request.maxima = maxima;
  return request;
}

/// The caller holds the lock.
void UnitCompiler::giveUp(uint32_t unit, const Twine &reason) {
  if (unit < firstGivenUp) {
    firstGivenUp = unit;
    reasonToGiveUp = reason.str();
  }
}

Error UnitCompiler::blame(uint32_t unit, const std::string &problem) const {
  if (!units[unit].functions)
    return makeError("in the variables or the module's assembly: " + problem);
  std::string readable = demangle(names[unit]);
  return makeError("in function '" + names[unit] + "'" +
                   (readable == names[unit] ? "" : " (" + readable + ")") +
                   (units[unit].functions > 1 ? " or one compiled with it: " : ": ") + problem);
}

void UnitCompiler::publish(uint32_t unit, TaskResult result) {
  std::scoped_lock lock(mutex);
  for (Summary &summary : result.summaries)
    summaries[modules[unit].programName(summary.function)] = std::move(summary.contents);
  for (auto [all, own] : zip_equal(maxima, result.maxima))
    all = std::max(all, own);
  if (!result.needsWholeModule.empty() && units.size() > 1)
    giveUp(unit, modules[unit].withProgramNames(result.needsWholeModule));
  results[unit] = std::move(result);
  if (options.progress)
    options.progress(++done, units.size());
}

void UnitCompiler::keep(uint32_t unit, TaskResult result) {
  cache.store(keyOf(std::exchange(misses[unit], {})), result.toRecord());
  publish(unit, std::move(result));
}

bool UnitCompiler::lookUp(uint32_t unit, unsigned thread) {
  Timeline::Task &record = recordOf(unit);
  record.worker = thread;
  record.start = timeline.now();
  TaskRequest request = takeRequest(unit);
  if (unit >= firstGivenUp)
    return true;

  Record fields = request.toRecord();
  std::optional<TaskResult> result =
      TaskResult::fromRecord(cache.load(keyOf(fields)).value_or(Record()));
  record.hit = result.has_value();
  if (result) {
    publish(unit, std::move(*result));
  } else {
    record.reason = explainer.explain(names[unit], request, modules[unit]);
    misses[unit] = std::move(fields);
  }
  record.seconds = timeline.now() - record.start;
  return record.hit;
}

Error UnitCompiler::generateHere(uint32_t unit, unsigned thread) {
  uint64_t bytes = 0;
  for (const std::string &field : misses[unit])
    bytes += field.size();
  uint64_t memory = estimateMemory(units[unit].instructions, bytes, !assembler.ptxas.empty());
  return workers.run(memory, [&](WorkerProcess &worker) -> Error {
    Timeline::Task &record = recordOf(unit);
    record.worker = thread;
    record.start = timeline.now();
    Expected<TaskResult> result = worker.compile(misses[unit], assembler);
    if (!result || !result->error.empty()) {
      // Before the worker is free, or a unit that waits for it would start.
      workers.cancel();
      return result ? blame(unit, result->error) : result.takeError();
    }
    keep(unit, std::move(*result));
    record.seconds = timeline.now() - record.start;
    return Error::success();
  });
}

/// Returns how many units, from the first, are done.
size_t UnitCompiler::generateElsewhere(ArrayRef<uint32_t> batch, unsigned thread,
                                       std::string &reason) {
  Batch contents{options.codegen, assembler.ptxas, assemblerIdentity, {}};
  if (SmallString<128> ptxas(assembler.ptxas); !ptxas.empty() && !sys::fs::make_absolute(ptxas))
    contents.ptxas = ptxas.str();
  for (uint32_t unit : batch)
    contents.requests.push_back(misses[unit]);

  double start = timeline.now();
  std::vector<Answer> answers = launchBatch(std::move(contents), options, thread, reason);
  for (auto [answer, unit] : zip_first(answers, batch)) {
    Timeline::Task &record = recordOf(unit);
    record.worker = thread;
    record.start = std::exchange(start, start + answer.seconds);
    record.seconds = answer.seconds;
    keep(unit, std::move(answer.result));
  }
  return answers.size();
}

Error UnitCompiler::generate(ArrayRef<uint32_t> batch, unsigned thread) {
  if (*min_element(batch) >= firstGivenUp)
    return Error::success();
  if (!options.launcher)
    return generateHere(batch.front(), thread);

  std::string reason;
  if (options.launcher->isUsable())
    workers.rest();
  batch = batch.drop_front(generateElsewhere(batch, thread, reason));
  if (batch.empty())
    options.launcher->noteSuccess();
  for (uint32_t unit : batch) {
    if (Error error = generateHere(unit, thread)) {
      options.launcher->cancel();
      return error;
    }
    // Only now is it known that the unit itself was not at fault.
    if (!reason.empty() && misses[unit].empty())
      options.launcher->noteFailure(std::exchange(reason, ""));
  }
  return Error::success();
}

Expected<UnitResults> UnitCompiler::run() {
  for (auto [unit, name, module] : zip_equal(units, names, modules)) {
    timeline.tasks.push_back({name, unit.functions, unit.instructions, unit.needs, unit.needsMaxima,
                              unit.hasCallable, module.request.work != Work::Generate});
    for (uint32_t &needed : timeline.tasks.back().needs)
      needed += firstRecord;
  }
  unsigned threads = options.launcher ? options.launcher->lanes() : threadCount(options.threads);

  Error error = runUnits(
      units, workersThatFit(std::min<size_t>(units.size(), threads)), options.launcher != nullptr,
      {.lookUp = [&](uint32_t unit, unsigned thread) { return lookUp(unit, thread); },
       .generate = [&](ArrayRef<uint32_t> batch,
                       unsigned thread) { return generate(batch, thread); },
       .rest = [&] { workers.rest(); }});
  if (options.launcher)
    options.launcher->finish();
  if (options.progress && done < units.size())
    options.progress(units.size(), units.size());
  if (error)
    return error;
  if (!reasonToGiveUp.empty())
    return UnitResults{.needsWholeModule = reasonToGiveUp};
  return UnitResults{.results = std::move(results)};
}

} // namespace

Expected<UnitResults> compileUnits(ArrayRef<Unit> units, std::vector<UnitModule> &modules,
                                   ArrayRef<std::string> names, const CompileOptions &options,
                                   const Assembler &assembler, Cache &cache, Timeline &timeline) {
  return UnitCompiler(units, modules, names, options, assembler, cache, timeline).run();
}

} // namespace kerf
