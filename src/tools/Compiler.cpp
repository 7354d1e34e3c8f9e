// kerf COMPILER ARGUMENT...

#include "driver/ClangPlan.h"
#include "driver/Glance.h"
#include "pause/Neighbours.h"
#include "process/ProcessTable.h"
#include "process/Start.h"
#include "rewrite/CommandHistory.h"
#include "rewrite/DeviceBuckets.h"
#include "rewrite/DropInLinker.h"
#include "rewrite/HostBackEnd.h"
#include "rewrite/ImageMisses.h"
#include "rewrite/LinkerWrapper.h"
#include "rewrite/PlainCheck.h"
#include "rewrite/SyclImages.h"
#include "rewrite/SyclSources.h"
#include "rewrite/UnchangedCommand.h"
#include "steps/StatsFile.h"
#include "store/Totals.h"
#include "support/Environment.h"
#include "tools/Check.h"
#include "tools/Run.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace kerf {
namespace {

class CompilerCommand {
public:
  explicit CompilerCommand(Tool &tool)
      : tool(tool), settings(tool.settings), glance(glanceAt(tool.rawArguments(), settings)) {}

  Error run();

private:
  Error becomeCompiler() const;
  Error leaveUnchanged(const Refusal &refusal);
  Expected<Result> serve();
  Expected<Result> serveClang(const DriverCommand &command, Run &run);
  Expected<Result> serveSycl(const DriverCommand &command, Run &run);
  Expected<Result> compileSycl(StepGraph graph, SyclSources &sources, Run &run);
  bool isServed() const { return glance.mayCompile || glance.runsSyclJobs; }

  Tool &tool;
  Settings &settings;
  Glance glance;
  Timeline timeline;
};

Expected<Result> CompilerCommand::serveClang(const DriverCommand &command, Run &run) {
  meetNeighbours(run.surroundings().cache, command.words, glance.lastSource);
  Expected<StepGraph> graph = planClang(command, /*mayOnlyLink=*/glance.isOpenMp);
  if (!graph)
    return graph.takeError();
  timeline.endPhase("driver");

  std::unique_ptr<SourceJobs> jobs;
  std::optional<Key> key;
  std::optional<CommandHistory> history;
  if (hasDeviceJob(*graph)) {
    if (Error error =
            SourceJobs::create(*graph, command.scratch, run.surroundings()).moveInto(jobs))
      return error;
    key = keyOfPlan(*graph, *jobs);
    history.emplace(*graph, *jobs);
  }

  StagedOutputs outputs(tool.journal());
  if (Error error = outputs.redirect(*graph, command.scratch))
    return error;
  StepGraph plan = settings.checks ? *graph : StepGraph();
  if (Error error = glance.isOpenMp ? leaveOptimizingToLld(*graph, run.cache) : Error::success())
    return error;
  useDropInLinker(*graph);
  if (jobs) {
    compileHostApart(*graph, *jobs);
    compileInBuckets(*graph, *jobs);
    if (key)
      answerFromCache(*graph, *key, outputs);
    history->addTo(*graph);
  }
  if (settings.checks)
    checkAgainstPlan(*graph, plan, command.scratch, glance.subject);
  return execute(std::move(*graph), run.options, &outputs);
}

Expected<Result> CompilerCommand::compileSycl(StepGraph graph, SyclSources &sources, Run &run) {
  std::optional<Key> key = keyOfPlan(graph, sources.jobs());
  CommandHistory history(graph, sources.jobs());
  StagedOutputs outputs(tool.journal());
  if (Error error = outputs.redirect(graph, sources.jobs().scratch))
    return error;
  sources.rewrite(graph);
  if (key)
    answerFromCache(graph, *key, outputs);
  sources.keepIdsUnique(graph);
  history.addTo(graph);
  return execute(std::move(graph), run.options, &outputs);
}

Expected<Result> CompilerCommand::serveSycl(const DriverCommand &command, Run &run) {
  Expected<IcpxPlan> plan = planIcpx(command);
  if (!plan)
    return plan.takeError();
  timeline.endPhase("driver");

  std::unique_ptr<SyclSources> sources;
  if (Error error =
          SyclSources::create(plan->graph, glance.linksSycl, command.scratch, run.surroundings())
              .moveInto(sources))
    return error;
  if (!glance.linksSycl)
    return compileSycl(std::move(plan->graph), *sources, run);

  StagedOutputs outputs(tool.journal());
  if (Error error = outputs.redirect(plan->graph, command.scratch))
    return error;
  if (sources)
    sources->rewrite(plan->graph);
  Expected<unsigned> jobs = compileImagesTogether(*plan, command.scratch, run.surroundings());
  if (!jobs)
    return jobs.takeError();
  if (*jobs)
    run.options.threads = *jobs;
  Expected<Result> result = execute(std::move(plan->graph), run.options, &outputs);
  if (result)
    explainImages(timeline, command.scratch.folder(), run.history);
  return result;
}

/// No job runs quite as the driver has it. So after any failure, the command has to run as it is.
Expected<Result> CompilerCommand::serve() {
  Expected<std::unique_ptr<Scratch>> scratch = Scratch::create();
  if (!scratch)
    return scratch.takeError();
  DriverCommand command{{tool.rawArguments().begin() + glance.compiler, tool.rawArguments().end()},
                        **scratch,
                        sys::Process::StandardErrIsDisplayed(),
                        settings.wrappers};
  command.words.front() = *sys::findProgramByName(command.words.front());
  Run run(tool, timeline, glance.subject);
  run.history.output = glance.subject;
  run.history.arguments = command.words;
  Expected<Result> result =
      glance.runsSyclJobs ? serveSycl(command, run) : serveClang(command, run);
  run.conclude(/*isServed=*/static_cast<bool>(result));
  return result;
}

Error CompilerCommand::becomeCompiler() const {
  tool.restoreSurroundings();
  return fileError(tool.rawArguments().front(),
                   "cannot run: " + runUnchanged(tool.rawArguments(), glance, settings).message());
}

/// After a fault of kerf's, the user is told only if the command works. Otherwise the compiler's
/// own errors are all that there is to say.
Error CompilerCommand::leaveUnchanged(const Refusal &refusal) {
  StringRef reason = refusal.reason;
  bool isFault = refusal.counter == Counter::Failed;
  bool isDeclined = !glance.isLeftToLinker();
  if (isDeclined)
    addToTotals(settings, refusal.counter);
  if (settings.explains && isDeclined && !isFault)
    errs() << "kerf: explain: running the command unchanged: " << reason << '\n';
  else if (settings.explains && !isFault)
    errs() << "kerf: explain: the driver links, and calls kerf's lld if it has device bitcode\n";
  // One file is for one command with device code, and a folder is for all.
  bool isRecorded =
      !settings.statsFile.empty() &&
      (isServed() || glance.mayLink || glance.linksSycl || isStatsFolder(settings.statsFile));
  // Whatever has gone wrong must not go wrong again.
  if (isFault)
    glance.linksSycl = glance.mayLink = false;
  checkUnchanged(settings, glance, reason);
  if (!isFault && !isRecorded)
    return becomeCompiler();
  if (!isServed())
    tool.beginWork(glance.subject);

  pid_t child = ::fork();
  if (child <= 0)
    return becomeCompiler();
  int status = waitFor(child);
  if (isFault && (status == 0 || settings.explains))
    errs() << "kerf: note: left this command to the compiler: " << reason.split('\n').first << '\n';
  timeline.endPhase("unchanged");
  timeline.command.reason = isDeclined ? reason : "it links no device bitcode that kerf serves";
  if (isDeclined)
    tally(timeline.counters, refusal.counter);
  settings.explains = false;
  if (isRecorded)
    tryToWriteReports(tool, timeline);
  tool.exit(status < 0 ? 128 - status : status);
}

Error CompilerCommand::run() {
  consultCcache(tool.rawArguments(), glance);
  // The kerf that ccache starts counts, checks and explains the command.
  if (glance.ccachePrefix) {
    checkUnchanged(settings, glance, "");
    return becomeCompiler();
  }
  timeline.command = {identifyCommand(settings.commandId), glance.onlyLinks ? "link" : "compile",
                      glance.subject};
  setVariable(commandVariable, settings.commandId = timeline.command.id);
  if (!isServed())
    return leaveUnchanged(glance.refusal);

  tool.beginWork(glance.subject,
                 [&](const Refusal &refusal) { tool.finish(leaveUnchanged(refusal)); });
  Expected<Result> result = serve();
  if (!result)
    tool.fallBack(Refusal::of(exitIfCheckFailed(tool, result.takeError())));
  print(result->out, result->err);
  if (glance.runsSyclJobs)
    noteUnchecked(settings, glance.subject, "kerf does not check SYCL images");
  // The compiler's messages are its own, so what kerf has done less well is told only on request.
  if (settings.explains) {
    tool.noteUnreachableJobserver();
    errs() << timeline.note();
    if (glance.runsSyclJobs && timeline.tasks.empty() && !timeline.hit)
      timeline.addChoice(glance.subject + ": the command has no image to compile");
  }
  tryToWriteReports(tool, timeline);
  return Error::success();
}

} // namespace

Error runCompiler(Tool &tool) {
  if (Error error = tool.settings.isDisabled ? Error::success() : tool.settings.check())
    return error;
  return CompilerCommand(tool).run();
}

} // namespace kerf
