// A run of a front end is tried in up to four ways, until one is known to be exact:
//
//   paused, and shared with other sources -> paused -> only logged -> as the driver has it

#include "pause/FrontEnds.h"

#include "driver/DeviceFlags.h"
#include "process/RealTool.h"
#include "support/Path.h"
#include "text/SourceTraces.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {
namespace {

/// These make clang read or write files in ways that the log does not follow.
constexpr StringLiteral unloggedStarts =
    "-fmodule -fprebuilt-module -include-pch -chain-include -ivfsoverlay "
    "-vfsoverlay --vfsoverlay -remap-file -ast-merge -fcxx-modules";
/// These show the source's bytes or inode, or have its lines counted before it is read.
constexpr StringLiteral unpausedStarts =
    "-gembed-source -debug-info-macro -H --show-includes -dependency-dot -gsrc-hash -gcodeview";
constexpr StringLiteral offloadStarts = "-fopenmp-targets -fopenmp-is- --offload-targets";

StringRef findFlag(const Job &job, StringRef starts) {
  for (const Flag &flag : readFlags(job.words))
    if (any_of(split(starts, ' '),
               [&](StringRef start) { return flag.spelling().starts_with(start); }))
      return flag.spelling();
  return "";
}

Key unloggableKey(StringRef toolchain) {
  return Key("unloggable").add(buildIdentity()).add(toolchain);
}

/// Adds a run to the step's result, and returns its output.
std::string accept(LoggedRun run, Result &result) {
  result.status = *run.status;
  result.err += run.err;
  result.cost += run.cost;
  result.saved += run.saved;
  result.isRepeatable &= run.isRepeatable();
  if (!run.unknown.empty())
    result.choices.push_back("not caching the whole command, because the compiler " + run.unknown);
  append_range(result.lookups, run.lookups);
  return std::move(run.out);
}

} // namespace

FrontEnds::FrontEnds(const Surroundings &surroundings)
    : cache(surroundings.cache), command(surroundings.history.arguments) {
  if (!cache.isEnabled())
    return;
  std::string path = pathIn(expectedToOptional(findToolsFolder()).value_or(""), "kerf-pause.so");
  if (!sys::path::is_absolute(path) || !fs::exists(path)) {
    reasonNotToPause = "kerf-pause.so is not among the drop-ins";
    return;
  }
  library = path;
  if (surroundings.settings.pauseMemory == 0U)
    return;
  if (Error error = Registry::open(surroundings.settings).moveInto(registry))
    reasonNotToPause = toString(std::move(error));
  // The C library and the loader read these variables in ways that the log does not show.
  surroundingsDigest =
      Key(describeSurroundings())
          .add(buildIdentity())
          .add(fileIdentity(library))
          .add(absolutePath("."))
          .add(realPath("."))
          .addEnvironment({"LD_", "LC_", "LANG", "GLIBC_", "MALLOC_", "TZ=", "GCONV_"})
          .digest();
}

/// A script would load the library itself, and then keep it from the compiler.
bool FrontEnds::canBeLogged(const Job &job, StringRef toolchain) const {
  file_magic magic;
  return !library.empty() && findFlag(job, unloggedStarts).empty() &&
         !identify_magic(job.words.front(), magic) && magic != file_magic::unknown &&
         cache.loadNote(unloggableKey(toolchain)).empty();
}

Expected<std::string> FrontEnds::runWhole(const Job &given, StringRef toolchain,
                                          StepContext &context) const {
  Result &result = context.step.result;
  Job job = given;
  job.setOutput("-");
  bool hasFailedToLog = false;
  if (canBeLogged(job, toolchain)) {
    RunInputs inputs;
    Job logged = withRunFiles(job, inputs.files);
    Expected<RunFolder> folder = RunFolder::create(inputs);
    Expected<LoggedRun> run =
        folder ? folder->start(logged, library, context, cache.observer()) : folder.takeError();
    if (!run)
      return run.takeError();
    // A program may also have loaded the library, and then have left the work to another.
    bool hasSeenSource =
        std::ranges::count(run->lookups, Lookup::ofFile(sourceOf(job)), &Lookup::question);
    if (run->status == 0 && hasSeenSource)
      return accept(std::move(*run), result);
    if (run->status && hasSeenSource)
      return decline(Counter::Message, "the compiler reports an error");
    hasFailedToLog = !hasSeenSource && !context.isCancelled;
  }

  Expected<ProcessResult> run = context.run(job);
  if (!run)
    return run.takeError();
  if (hasFailedToLog && run->status == 0)
    cache.storeNote(unloggableKey(toolchain), {"unloggable"});
  if (!library.empty())
    result.choices.emplace_back("not pausing or caching the whole command, because kerf cannot see "
                                "what this compiler reads");
  std::string output = std::exchange(run->out, "");
  result.add(std::move(*run));
  result.isRepeatable = false;
  return output;
}

Expected<std::optional<std::string>> FrontEnds::runPaused(const Job &given, StringRef toolchain,
                                                          StepContext &context,
                                                          std::string obstacle,
                                                          Finisher finisher) const {
  Job job = given;
  job.setOutput("-");
  // A fork that frees the headers' syntax tree must first copy it.
  std::erase(job.words, "-clear-ast-before-backend");
  Result &result = context.step.result;
  if (StringRef flag = findFlag(job, unpausedStarts); !flag.empty())
    obstacle = "of '" + flag.str() + "'";
  else if (obstacle.empty())
    obstacle = reasonNotToPause;

  std::optional<LoggedRun> run;
  bool isFork = false;
  if (obstacle.empty() && registry && canBeLogged(job, toolchain)) {
    PausedRun paused(job, Key(surroundingsDigest).add(toolchain),
                     {*registry, cache, library, command, context}, finisher);
    if (Error error = paused.run().moveInto(run))
      return error;
    isFork = run && paused.isFork;
  } else if (!obstacle.empty()) {
    result.choices.push_back("not pausing the front end, because " + obstacle);
  }
  result.counts.push_back(isFork ? Counter::FrontEndHit : Counter::FrontEndMiss);
  if (!run)
    return std::nullopt;
  // The plain command will say what is wrong, and where.
  if (run->status != 0)
    return decline(Counter::Message, "the compiler reports an error");
  return accept(std::move(*run), result);
}

Expected<std::string> FrontEnds::printModule(const Job &given, StringRef toolchain,
                                             StepContext &context, bool keepsOrderOfUses) const {
  std::vector<std::string> action = {"-emit-llvm", "-disable-llvm-passes"};
  if (keepsOrderOfUses)
    action.emplace_back("-emit-llvm-uselists");
  Job job = withAction(given, action, "-");
  std::string obstacle;
  if (modelOf(job) != Model::OpenMp && !findFlag(job, offloadStarts).empty())
    obstacle = "it offloads OpenMP too";
  else if (modelOf(job) != Model::OpenMp && findFlag(job, "-cuid=").empty())
    obstacle = "without a -cuid, names depend on the source's inode";

  std::optional<std::string> module;
  if (Error error = runPaused(job, toolchain, context, obstacle).moveInto(module))
    return error;
  if (Error error = module ? Error::success() : runWhole(job, toolchain, context).moveInto(module))
    return error;
  dropSourceOffsets(*module);
  return std::move(*module);
}

} // namespace kerf
