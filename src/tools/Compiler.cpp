// kerf COMPILER ARGUMENT...

#include "compile/StatsFile.h"
#include "driver/Glance.h"
#include "driver/JobRunner.h"
#include "driver/SyclLink.h"
#include "process/ProcessTable.h"
#include "tools/Settings.h"

#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"

#include <csignal>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

/// A fallback's reason starts with this if kerf is not at fault.
constexpr StringLiteral declinedMark = "declined: ";

class CompilerCommand {
public:
  CompilerCommand(Tool &tool, const Settings &settings, Glance glance)
      : tool(tool), settings(settings), glance(std::move(glance)) {}

  Error run();

private:
  Error becomeCompiler() const;
  Error leaveUnchanged(StringRef reason, bool isFault);
  Expected<ProcessResult> serve();
  bool isServed() const { return glance.mayCompile || glance.runsSyclJobs; }
  void writeReports();

  Tool &tool;
  Settings settings;
  Glance glance;
  Timeline timeline;
};

Error CompilerCommand::becomeCompiler() const {
  tool.restoreSurroundings();
  return fileError(tool.rawArguments().front(),
                   "cannot run: " + runUnchanged(tool.rawArguments(), glance).message());
}

/// The command is done by now, and a report about it is no reason to fail.
void CompilerCommand::writeReports() {
  Error error = settings.writeReports(timeline, tool);
  if (!error)
    error = tool.output().commit();
  if (error)
    warn(tool.warnings(), toString(std::move(error)));
}

/// After a fault of kerf's, the user is told only if the command works. Otherwise the compiler's
/// own errors are all that there is to say.
Error CompilerCommand::leaveUnchanged(StringRef reason, bool isFault) {
  if (settings.explains && !isFault)
    errs() << "kerf: explain: running the command unchanged: " << reason << '\n';
  // One file is for one command with device code, and a folder is for all.
  bool isRecorded =
      !settings.statsFile.empty() && (glance.mayCompile || glance.mayLink || glance.linksSycl ||
                                      isStatsFolder(settings.statsFile));
  // Whatever has gone wrong must not go wrong again.
  if (isFault)
    glance.linksSycl = glance.mayLink = false;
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
  timeline.command.reason = reason;
  settings.explains = false;
  if (isRecorded)
    writeReports();
  tool.exit(status < 0 ? 128 - status : status);
}

Expected<ProcessResult> CompilerCommand::serve() {
  std::vector<std::string> words(tool.rawArguments().begin(), tool.rawArguments().end());
  words.front() = *sys::findProgramByName(words.front());
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  if (glance.runsSyclJobs) {
    Cache cache(settings.cacheOptions(tool));
    return runSyclLink(words, {.scratch = *scratch,
                               .journal = tool.journal(),
                               .cache = cache,
                               .threads = settings.threads,
                               .isOnTerminal = sys::Process::StandardErrIsDisplayed(),
                               .slots = [&] { return tool.slots(settings.threads == 0); },
                               .timeline = timeline});
  }
  JobSlots *slots = tool.slots(settings.threads == 0);
  Expected<DriverPlan> plan = askDriver(words, *scratch, sys::Process::StandardErrIsDisplayed());
  if (!plan)
    return plan.takeError();
  timeline.endPhase("driver");

  JobRunnerOptions options{.compile = settings.compileOptions(),
                           .cache = settings.cacheOptions(tool),
                           .slots = slots,
                           .scratch = *scratch,
                           .journal = tool.journal(),
                           .makeServices = [&](Cache &cache, Timeline &own) {
                             Services services =
                                 settings.services(tool, glance.subject, cache, own);
                             services.progress = nullptr;
                             return services;
                           }};
  options.compile.bucketSize = settings.bucketSize.value_or(sourceBucketSize);
  options.compile.bucketsMayGrow = !settings.bucketSize;
  return runJobs(std::move(*plan), options, timeline);
}

Error CompilerCommand::run() {
  timeline.command = {identifyCommand(), glance.onlyLinks ? "link" : "compile", glance.subject};
  ::setenv(commandVariable, timeline.command.id.c_str(), /*overwrite=*/1);
  if (!isServed())
    return leaveUnchanged(glance.reason, /*isFault=*/false);

  tool.beginWork(glance.subject, [&](StringRef reason) {
    bool isFault = !reason.consume_front(declinedMark);
    tool.finish(leaveUnchanged(reason, isFault));
  });
  Expected<ProcessResult> result = serve();
  if (!result) {
    std::string mark = result.errorIsA<Declined>() ? declinedMark.str() : "";
    tool.fallBack(mark + toString(result.takeError()));
  }
  outs() << result->out;
  outs().flush();
  errs() << result->err;
  // The compiler's messages are its own, so what kerf has done less well is told only on request.
  if (settings.explains) {
    tool.noteUnreachableJobserver();
    errs() << timeline.note();
  }
  writeReports();
  return Error::success();
}

} // namespace

Error runCompiler(Tool &tool) {
  Expected<Settings> settings = Settings::fromEnvironment();
  if (!settings)
    return settings.takeError();
  return CompilerCommand(tool, *settings, glanceAt(tool.rawArguments())).run();
}

} // namespace kerf
