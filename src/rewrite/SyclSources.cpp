// icpx compiles a source for each device, and then for the host:
//
//   clang for a device -+-> bitcode ---------------------------------------+-> bundler
//                       +-> integration header and footer -> clang -> object
//
// A fork runs its job to the end, so its output is the compiler's own. The driver draws an id for
// each compile, which a paused process cannot know. That has a stand-in, and the bitcode and the
// footer get the driver's id before the host reads them.

#include "rewrite/SyclSources.h"

#include "driver/DeviceFlags.h"
#include "driver/IcpxPlan.h"
#include "pause/Directives.h"
#include "support/Path.h"
#include "support/Words.h"
#include "sycl/CompileId.h"
#include "sycl/KernelPlaces.h"

#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral standInId = "uid5ca1ab1e0ddba11c";

Refusal findObstacleInSycl(const Job &job, StringRef scratch) {
  if (!compilesSycl(job))
    return {Counter::DriverFiles,
            "kerf does not know what its job '" + job.name().str() + "' does"};
  if (Refusal obstacle = findObstacle(job))
    return obstacle;
  if (!job.suffixOf("-intel-opt-report").empty())
    return {Counter::SideOutput, "kerf cannot keep what '-qopt-report' writes"};
  Integration integration = integrationOf(job);
  const std::string known[] = {job.output().str(), embeddedFileOf(job).str(), integration.header,
                               integration.footer, job.valueOf("-dependency-file").str()};
  auto isKnown = [&](StringRef word) {
    return !word.contains(scratch) ||
           any_of(known, [&](StringRef path) { return !path.empty() && word.ends_with(path); });
  };
  if (!all_of(job.words, isKnown) || modelOf(job) != Model::None || compileIdOf(job).empty())
    return {Counter::DriverFiles, "kerf does not know how its driver compiles SYCL"};
  return {};
}

Job withReplaced(Job job, StringRef old, StringRef by) {
  for (std::string &word : job.words)
    word = old.empty() ? word : replaced(word, old, by);
  return job;
}

/// SYCL's own header only hands the id on, but other code could compute with it.
std::string findUserOfId(const Job &job, ArrayRef<Lookup> lookups) {
  constexpr StringLiteral builtin = "__builtin_sycl_unique_stable_id";
  if (any_of(job.words, [&](StringRef word) { return word.contains(builtin); }))
    return "the command";
  if (mentions(contentsOf(sourceOf(job)), builtin))
    return sourceOf(job).str();
  for (const Lookup &lookup : lookups)
    if (lookup.isFile() && !lookup.path().ends_with("/sycl/kernel_handler.hpp") &&
        mentions(contentsOf(lookup.path()), builtin))
      return lookup.path().str();
  return "";
}

/// One job of a compile.
class SyclRun {
public:
  SyclRun(const Job &job, const SourceJobs &jobs, StepContext &context)
      : job(job), jobs(jobs), context(context), id(compileIdOf(job)),
        integration(integrationOf(job)), paused(withReplaced(job, id, standInId)) {}

  Expected<std::string> run();

  /// The output, or the host's, may depend on the compile's id.
  bool showsId = false;

private:
  Error movePlaces();
  std::string finishOutput(std::string &output, ArrayRef<Lookup> lookups, StringRef idOfRun);
  Error makeExact(LoggedRun &run);

  const Job &job;
  const SourceJobs &jobs;
  StepContext &context;
  std::string id;
  Integration integration;
  Job paused;
  bool hasMovedPlaces = false;
  /// These are kept from one compile to the next, so that a job is seldom run twice. They say why
  /// it is not to be paused, and why its kernels' places are to stay in the header.
  std::string obstacle, obstacleToMoving;
};

Error SyclRun::movePlaces() {
  std::string header = contentsOf(integration.header), footer = contentsOf(integration.footer);
  if (integration.isWritten || integration.footer.empty() ||
      !sycl::movePlacesToFooter(header, footer))
    return Error::success();
  hasMovedPlaces = true;
  for (const std::string &path : {integration.header, integration.footer})
    paused = withReplaced(paused, path, path + ".moved");
  return joinErrors(writeFile(integration.header + ".moved", header),
                    writeFile(integration.footer + ".moved", footer));
}

/// Gives the output the driver's id. Returns what keeps a fork's output from being the job's own.
std::string SyclRun::finishOutput(std::string &output, ArrayRef<Lookup> lookups,
                                  StringRef idOfRun) {
  if (std::string user = findUserOfId(job, lookups); !user.empty()) {
    showsId = true;
    return user + " asks for the compile's id";
  }
  showsId |= StringRef(contentsOf(integration.footer)).contains(idOfRun);
  if (StringRef(output).contains("__omp_offloading_"))
    return "OpenMP names a region after the source's inode";
  if (identify_magic(output) != file_magic::bitcode) {
    bool hasId = StringRef(output).contains(idOfRun);
    showsId |= hasId;
    return hasId && idOfRun != id ? "its output has the compile's id" : "";
  }
  Expected<sycl::Traces> traces = sycl::replaceCompileId(output, idOfRun, id);
  showsId |= !traces || traces->hasId;
  if (!traces)
    return toString(traces.takeError());
  return traces->hasSourceOffsets
             ? "its bitcode has offsets into the sources, as for inline assembly"
             : "";
}

Error SyclRun::makeExact(LoggedRun &run) {
  StringRef messages = run.err;
  if (hasMovedPlaces &&
      (messages.contains(sycl::placeStart) || StringRef(run.out).contains(sycl::placeStart) ||
       (run.status == 0 && messages.contains(pause::runPrefix))))
    return makeError(obstacleToMoving = "its results show the integration header");
  if (run.status != 0)
    return Error::success();
  if (obstacle = finishOutput(run.out, run.lookups, standInId); !obstacle.empty())
    return makeError(obstacle);
  if (messages.contains(standInId))
    return makeError("it has a message with the compile's id");
  // For a source without kernels, a front end only creates these, which a fork has done long ago.
  for (const std::string &path : {integration.header, integration.footer}) {
    if (path.empty() || !integration.isWritten)
      continue;
    if (Error error = writeFile(path, replaced(contentsOf(path), standInId, id)))
      return error;
  }
  return Error::success();
}

Expected<std::string> SyclRun::run() {
  Cache &cache = jobs.surroundings.cache;
  Result &result = context.step.result;
  std::vector<RunFile> files;
  paused.setOutput("-");
  Key key = Key("SYCL front end").add(buildIdentity()).add(jobs.identity).add(realPath("."));
  key.addList(withRunFiles(paused, files).words);
  Record note = cache.loadNote(key);
  note.resize(2);
  std::tie(obstacle, obstacleToMoving) = std::tie(note[0], note[1]);

  if (!obstacleToMoving.empty())
    result.choices.push_back("pausing the host's front end only while no kernel moves, because " +
                             obstacleToMoving);
  else if (Error error = movePlaces())
    return error;
  std::optional<std::string> output;
  if (Error error = jobs.frontEnds
                        .runPaused(paused, jobs.identity, context, obstacle,
                                   [&](LoggedRun &run) { return makeExact(run); })
                        .moveInto(output))
    return error;
  if (!output) {
    if (Error error = jobs.frontEnds.runWhole(job, jobs.identity, context).moveInto(output))
      return error;
    if (result.status == 0)
      obstacle = finishOutput(*output, result.lookups, id);
    if (obstacle.empty() && !result.isRepeatable)
      obstacle = "its last run could not be repeated";
  }
  if (Record now = {obstacle, obstacleToMoving}; now != note)
    cache.storeNote(key, now);
  for (const RunFile &file : files)
    result.err = replaced(result.err, pause::runPrefix + file.name, file.path);
  return std::move(*output);
}

} // namespace

Expected<std::unique_ptr<SyclSources>> SyclSources::create(const StepGraph &graph, bool links,
                                                           const Scratch &scratch,
                                                           const Surroundings &surroundings) {
  auto sources = std::make_unique<SyclSources>();
  StepGraph served;
  for (const Step &step : graph) {
    const Job &job = step.job;
    const Refusal &obstacle =
        sources->obstacles.emplace_back(findObstacleInSycl(job, scratch.folder()));
    if (!obstacle) {
      served.add({.job = job});
      sources->places.push_back(realPath(sourceOf(job)));
    } else if (!links && !job.words.empty() &&
               !hasWord("clang-offload-bundler clang-offload-packager", job.name())) {
      return decline(obstacle);
    }
    if (!job.words.empty() && !job.output().starts_with(scratch.folder()))
      sources->places.insert(sources->places.end(), {realPath("."), job.output().str()});
  }
  if (served.empty() && !links)
    return decline(Counter::NoDeviceCode, "its driver has no job that compiles SYCL");
  if (served.empty())
    return nullptr;
  if (Error error = SourceJobs::create(served, scratch, surroundings).moveInto(sources->sourceJobs))
    return error;
  return sources;
}

Error SyclSources::compile(const Job &job, StepContext &context) {
  SyclRun run(job, *sourceJobs, context);
  Expected<std::string> output = run.run();
  if (!output)
    return output.takeError();
  if (context.step.result.status != 0)
    return decline(Counter::Message, "the compiler reports an error");
  if (run.showsId)
    showsId = true;
  return writeFile(job.output(), *output);
}

void SyclSources::rewrite(StepGraph &graph) {
  for (auto [number, step] : enumerate(graph)) {
    if (const Refusal &obstacle = obstacles[number]) {
      if (compilesSycl(step.job))
        step.result.choices.push_back("not pausing the front end, because " + obstacle.reason);
      continue;
    }
    step.followsAll = false;
    step.action = [this, job = step.job](StepContext &context) { return compile(job, context); };
  }
}

void SyclSources::keepIdsUnique(StepGraph &graph) {
  for (Step &step : graph) {
    if (!step.cache)
      continue;
    step.cache->keys.push_back(Key(step.cache->keys.front()).addList(places));
    step.cache->choose = [this](Entry &) { return std::optional<size_t>(showsId ? 1 : 0); };
  }
}

} // namespace kerf
