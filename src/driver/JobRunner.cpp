// The driver would run its jobs one after another. Here each has a thread, which waits for the jobs
// that it needs and then for a slot:
//
//   gfx90a   front end -> buckets -> lld --+
//   gfx942   front end -> buckets -> lld --+-> bundler --+
//   host     front end ..................................+-> code generation
//
// The host's compiler reads the device code only once its own front end is done, so it starts at
// once, and is given a named pipe in place of that file.

#include "driver/JobRunner.h"

#include "driver/DeviceFlags.h"
#include "driver/StagedOutputs.h"
#include "jobs/CommandSlots.h"
#include "process/RealTool.h"
#include "support/OutputFiles.h"
#include "support/Path.h"
#include "support/Threads.h"
#include "support/Words.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <csignal>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace kerf {
namespace {

constexpr StringLiteral dependencyFlag = "-dependency-file";

/// Returns the file of device code that a host job embeds, or an empty string.
StringRef embeddedFileOf(const Job &job) {
  if (!job.isClang() || job.needs.size() != 1)
    return "";
  for (StringRef flag : {"-fcuda-include-gpubinary", "-foffload-include-binary"})
    if (job.has(flag))
      return job.valueOf(flag);
  return job.suffixOf("-fembed-offload-object=");
}

std::string nameOf(const Job &job) { return job.isClang() ? "host" : job.name().str(); }

/// Sees to it that a device link of bitcode goes to kerf's lld, whether the job is that link or
/// starts it. Returns the variables that the job needs for this.
std::vector<std::string> bringInLld(Job &job, const DriverPlan &plan) {
  auto withFirst = [](StringRef variable, StringRef folder) {
    std::string old = sys::Process::GetEnv(variable).value_or("");
    return (variable + "=" + folder + (old.empty() ? "" : ":") + old).str();
  };
  std::vector<std::string> variables = {std::string(slotVariable) + "=1"};
  std::string &program = job.words.front();
  std::optional<std::string> tools = expectedToOptional(findToolsFolder());
  auto makesBitcode = [&](uint32_t needed) { return plan.jobs[needed].has("-emit-llvm-bc"); };
  if (sys::fs::equivalent(program, ownPath())) {
    // kerf's lld looks for the real one beside its caller, which would have been the compiler.
    variables.push_back(withFirst("PATH", sys::path::parent_path(plan.jobs.front().words.front())));
  } else if (tools && hasWord("lld ld.lld", nameOf(job)) && any_of(job.needs, makesBitcode)) {
    variables.push_back("KERF_LLD=" + program);
    program = pathIn(*tools, nameOf(job));
  } else if (tools) {
    variables.push_back(withFirst("COMPILER_PATH", *tools));
  }
  return variables;
}

/// Writes to a pipe whose reader may have gone, without the signal that would end this process.
void writeAndClose(int pipe, StringRef bytes) {
  sigset_t brokenPipe;
  ::sigemptyset(&brokenPipe);
  ::sigaddset(&brokenPipe, SIGPIPE);
  ::pthread_sigmask(SIG_BLOCK, &brokenPipe, nullptr);
  ::fcntl(pipe, F_SETFL, 0);
  raw_fd_ostream stream(pipe, /*shouldClose=*/true, /*unbuffered=*/true);
  stream << bytes;
  stream.clear_error();
}

class JobRunner {
public:
  JobRunner(const DriverPlan &plan, const JobRunnerOptions &options)
      : plan(plan), options(options), slots(threadCount(options.compile.threads), options.slots),
        states(plan.jobs.size()) {}

  Expected<ProcessResult> run(Timeline &timeline);

private:
  struct State {
    bool isDone = false;
    ProcessResult result;
    Timeline timeline;
  };

  bool awaitNeeds(uint32_t number);
  Error watch(const RunningProgram &program, function_ref<bool()> isOver) const;
  Expected<ProcessResult> start(const Job &job,
                                function_ref<Error(const RunningProgram &)> meanwhile = nullptr);
  Expected<ProcessResult> runHost(uint32_t number, Job job);
  Expected<ProcessResult> runDevice(uint32_t number, const Job &job);
  Expected<ProcessResult> runOther(uint32_t number, Job job);
  Error runJob(uint32_t number);
  std::string dependencyFileOf(uint32_t number) const {
    return options.scratch.path("dependencies." + utostr(number));
  }
  Error keepDependencies(uint32_t number) const;

  const DriverPlan &plan;
  const JobRunnerOptions &options;
  CommandSlots slots;
  std::mutex mutex;
  std::condition_variable changed;
  std::vector<State> states;
  /// Once a job has failed the others are dropped, since the plain command will do all again.
  std::atomic<bool> hasFailed = false;
};

/// Returns false if the job is dropped.
bool JobRunner::awaitNeeds(uint32_t number) {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] {
    return hasFailed ||
           all_of(plan.jobs[number].needs, [&](uint32_t needed) { return states[needed].isDone; });
  });
  return !hasFailed;
}

/// Returns once the program has ended or `isOver` holds. A dropped job is first asked to end.
Error JobRunner::watch(const RunningProgram &program, function_ref<bool()> isOver) const {
  constexpr auto tick = 20ms;
  for (auto patience = 1000ms; !program.hasEnded(); program.waitUpTo(tick)) {
    if (!hasFailed && isOver())
      break;
    if (!hasFailed)
      continue;
    ::kill(program.process, SIGTERM);
    if ((patience -= tick) <= 0ms)
      return makeError("a job does not end");
  }
  return Error::success();
}

Expected<ProcessResult> JobRunner::start(const Job &job,
                                         function_ref<Error(const RunningProgram &)> meanwhile) {
  auto attend = [&](const RunningProgram &program) {
    Error error = meanwhile ? meanwhile(program) : Error::success();
    return error ? std::move(error) : watch(program, [] { return false; });
  };
  Job served = job;
  std::vector<std::string> variables =
      job.isClang() ? std::vector<std::string>() : bringInLld(served, plan);
  return runProgram(served.words,
                    {.meanwhile = attend, .listsLibraries = false, .variables = variables});
}

Expected<ProcessResult> JobRunner::runHost(uint32_t number, Job job) {
  std::string file = embeddedFileOf(job).str(), pipe = file + ".pipe";
  if (std::scoped_lock lock(mutex); states[job.needs.front()].isDone)
    pipe.clear();
  if (pipe.empty())
    return start(job);
  // Removing a folder leaves a pipe in it, so this one is removed by name.
  options.journal.addTemporary(pipe);
  if (::mkfifo(pipe.c_str(), 0600) != 0)
    return make_error<WriteError>(pipe, errnoAsErrorCode());
  for (std::string &word : job.words)
    if (word.ends_with(file))
      word += ".pipe";

  auto feed = [&](const RunningProgram &program) -> Error {
    // The pipe opens for writing only once the compiler waits to read it.
    int writer = -1;
    if (Error error = watch(program, [&] {
          return (writer = ::open(pipe.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)) >= 0;
        }))
      return error;
    if (writer < 0)
      return Error::success();
    states[number].timeline.endPhase("host front end");
    slots.endJob();
    bool isWanted = awaitNeeds(number);
    // The compiler must not take the end of the pipe for an empty file.
    Error error = isWanted ? Error::success() : watch(program, [] { return false; });
    slots.startJob(number);
    states[number].timeline.skipToNow();
    Expected<std::string> code = isWanted ? readFile(file) : std::string();
    if (!code)
      ::kill(program.process, SIGTERM);
    writeAndClose(writer, code ? *code : "");
    return joinErrors(std::move(error), code.takeError());
  };
  Expected<ProcessResult> result = start(job, feed);
  ::unlink(pipe.c_str());
  return result;
}

Expected<ProcessResult> JobRunner::runDevice(uint32_t number, const Job &job) {
  Cache cache(options.cache);
  Services services = options.makeServices(cache, states[number].timeline);
  services.slots = &slots;
  // The job writes only into folders that the journal already has.
  services.journal = {};
  Expected<ProcessResult> result =
      runDeviceJob(job, [&](const Job &half) { return start(half); }, options.compile, services);
  cache.trim();
  states[number].timeline.setArchitecture(architectureOf(job));
  return result;
}

Expected<ProcessResult> JobRunner::runOther(uint32_t number, Job job) {
  Expected<ProcessResult> result = embeddedFileOf(job).empty() ? start(job) : runHost(number, job);
  states[number].timeline.endPhase(nameOf(job));
  return result;
}

Error JobRunner::runJob(uint32_t number) {
  Job job = plan.jobs[number];
  if (size_t place = job.isClang() ? job.placeOfValue(dependencyFlag) : 0)
    job.words[place] = dependencyFileOf(number);
  if (embeddedFileOf(job).empty() && !awaitNeeds(number))
    return Error::success();
  // The first job has had its slot from the start, lest a later one come before it.
  if (number > 0)
    slots.startJob(number);
  State &state = states[number];
  state.timeline = {};
  Error error = hasFailed           ? Error::success()
                : job.isForDevice() ? runDevice(number, job).moveInto(state.result)
                                    : runOther(number, job).moveInto(state.result);
  if (!error && state.result.status != 0)
    error = makeError((job.isClang() ? "clang" : job.name()) +
                      " failed: " + StringRef(state.result.err).trim());
  bool isFirstFailure = false;
  {
    std::scoped_lock lock(mutex);
    state.isDone = true;
    isFirstFailure = error && !hasFailed.exchange(true);
    changed.notify_all();
  }
  slots.endJob();
  if (isFirstFailure)
    return error;
  consumeError(std::move(error));
  return Error::success();
}

/// Every compiler of one source writes the same dependency file, and the driver's last one stays.
Error JobRunner::keepDependencies(uint32_t number) const {
  if (!sys::fs::exists(dependencyFileOf(number)))
    return Error::success();
  Expected<std::string> contents = readFile(dependencyFileOf(number));
  if (!contents)
    return contents.takeError();
  OutputFiles file;
  if (Error error = file.write(plan.jobs[number].valueOf(dependencyFlag), *contents,
                               OutputFiles::Existing::Overwrite))
    return error;
  return file.commit();
}

Expected<ProcessResult> JobRunner::run(Timeline &timeline) {
  slots.startJob(0);
  if (Error error = runThreads(plan.jobs.size(), [&](unsigned job) { return runJob(job); }))
    return error;

  ProcessResult whole{.out = plan.out, .err = plan.err};
  for (uint32_t number = 0; number < states.size(); ++number) {
    const ProcessResult &result = states[number].result;
    if (Error error = keepDependencies(number))
      return error;
    whole.out += result.out;
    whole.err += result.err;
    timeline.absorb(std::move(states[number].timeline));
  }
  return whole;
}

} // namespace

Expected<ProcessResult> runJobs(DriverPlan plan, const JobRunnerOptions &options,
                                Timeline &timeline) {
  if (none_of(plan.jobs, std::mem_fn(&Job::isForDevice)))
    return make_error<Declined>("its driver has no job for an AMD GPU");
  for (const Job &job : plan.jobs)
    if (std::string obstacle = job.isForDevice() ? findObstacle(job) : ""; !obstacle.empty())
      return make_error<Declined>(obstacle);
  StagedOutputs outputs(options.journal);
  if (Error error = outputs.redirect(plan.jobs, options.scratch))
    return error;
  Expected<ProcessResult> result = JobRunner(plan, options).run(timeline);
  if (Error error = result ? outputs.commit(*result) : Error::success())
    return error;
  return result;
}

} // namespace kerf
