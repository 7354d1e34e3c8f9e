#include "compile/UnitCompiler.h"

#include "compile/Schedule.h"
#include "compile/WorkerProcess.h"
#include "support/Workers.h"

#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace kerf {
namespace {

class UnitCompiler {
public:
  UnitCompiler(ArrayRef<Unit> units, std::vector<UnitModule> &modules, ArrayRef<std::string> names,
               const CompileOptions &options, const Assembler &assembler, Cache &cache,
               Timeline &timeline)
      : units(units), modules(modules), names(names), options(options), assembler(assembler),
        cache(cache), timeline(timeline), results(units.size()) {
    commonKey.add(buildIdentity()).addList(options.codegen.toRecord()).add(assembler.identity);
  }

  Expected<std::optional<std::vector<UnitResult>>> run();

private:
  Record takeRequest(uint32_t unit);
  Expected<UnitResult> generate(uint32_t unit, const Record &request, unsigned worker);
  void publish(uint32_t unit, UnitResult result);
  Error compile(uint32_t unit, unsigned worker);

  ArrayRef<Unit> units;
  std::vector<UnitModule> &modules;
  ArrayRef<std::string> names;
  const CompileOptions &options;
  const Assembler &assembler;
  Cache &cache;
  Timeline &timeline;
  Key commonKey{"unit"};
  std::deque<WorkerProcess> workers;
  std::vector<UnitResult> results;

  std::mutex mutex;
  /// Of the units that are done, by the names in the program.
  StringMap<std::string> summaries;
  Maxima maxima = {};
  size_t done = 0;
  std::atomic<bool> needsWholeModule = false;
};

Record UnitCompiler::takeRequest(uint32_t unit) {
  UnitRequest request = std::move(modules[unit].request);
  {
    std::scoped_lock lock(mutex);
    for (Summary &callee : request.callees)
      callee.contents = summaries.lookup(modules[unit].programName(callee.function));
    // Only kernels finish from now on, and they add nothing.
    if (units[unit].needsMaxima)
      request.maxima = maxima;
  }
  if (any_of(request.callees, [](const Summary &callee) { return callee.contents.empty(); }))
    needsWholeModule = true;
  return request.toRecord();
}

Expected<UnitResult> UnitCompiler::generate(uint32_t unit, const Record &request, unsigned worker) {
  Expected<UnitResult> result = workers[worker].compile(request);
  if (result && result->error.empty() && assembler.run)
    if (Error error = assembler.run(*result))
      result->error = toString(std::move(error));
  if (!result || result->error.empty())
    return result;

  if (!units[unit].functions)
    return makeError("in the variables or the module's assembly: " + result->error);
  std::string readable = demangle(names[unit]);
  return makeError(
      "in function '" + names[unit] + "'" + (readable == names[unit] ? "" : " (" + readable + ")") +
      (units[unit].functions > 1 ? " or one compiled with it: " : ": ") + result->error);
}

void UnitCompiler::publish(uint32_t unit, UnitResult result) {
  std::scoped_lock lock(mutex);
  for (Summary &summary : result.summaries)
    summaries[modules[unit].programName(summary.function)] = std::move(summary.contents);
  for (auto [all, own] : zip_equal(maxima, result.maxima))
    all = std::max(all, own);
  if (result.needsWholeModule && units.size() > 1)
    needsWholeModule = true;
  results[unit] = std::move(result);
  if (options.progress)
    options.progress(++done, units.size());
}

Error UnitCompiler::compile(uint32_t unit, unsigned worker) {
  Timeline::Unit &record = timeline.units[unit];
  record.worker = worker;
  record.start = timeline.now();
  Record request = takeRequest(unit);
  if (needsWholeModule)
    return Error::success();

  Key key = commonKey;
  key.addList(request);
  std::optional<UnitResult> result = UnitResult::fromRecord(cache.load(key).value_or(Record()));
  record.hit = result.has_value();
  if (!result) {
    if (Error error = generate(unit, request, worker).moveInto(result))
      return error;
    cache.store(key, result->toRecord());
  }
  publish(unit, std::move(*result));
  record.seconds = timeline.now() - record.start;
  return Error::success();
}

Expected<std::optional<std::vector<UnitResult>>> UnitCompiler::run() {
  timeline.units.clear();
  for (auto [unit, name] : zip_equal(units, names))
    timeline.units.push_back(
        {name, unit.functions, unit.instructions, unit.needs, unit.needsMaxima});
  while (workers.size() < std::min<size_t>(threadCount(options.threads), units.size()))
    workers.emplace_back(options);

  Error error = runUnits(units, workers.size(),
                         [&](uint32_t unit, unsigned worker) { return compile(unit, worker); });
  if (options.progress && done < units.size())
    options.progress(units.size(), units.size());
  if (error)
    return error;
  if (needsWholeModule)
    return std::nullopt;
  return std::move(results);
}

} // namespace

Expected<std::optional<std::vector<UnitResult>>>
compileUnits(ArrayRef<Unit> units, std::vector<UnitModule> &modules, ArrayRef<std::string> names,
             const CompileOptions &options, const Assembler &assembler, Cache &cache,
             Timeline &timeline) {
  return UnitCompiler(units, modules, names, options, assembler, cache, timeline).run();
}

} // namespace kerf
