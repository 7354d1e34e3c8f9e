// A process cannot be trusted to clean up after itself. On damaged bitcode LLVM's reader may crash,
// loop, or ask for terabytes, and an interrupt can come at any time. So a command runs as the child
// of a process that only waits:
//
//   the child reads for too long, or takes too much memory  ->  stop it, name the file, exit 1
//   the child dies                                          ->  name the file, exit 1
//   a signal comes                                          ->  pass it on, and end by it too
//
// In each case the parent first ends the child's own children, and removes what the child's journal
// lists. A fork costs less than a millisecond.
//
// The supervisor cannot do that if it is killed itself. So the process that the user has started
// stays in front of it, and only passes signals on. If either is killed, the other cleans up.
//
// A drop-in may have a fallback, which then runs in a second child in place of "exit 1". The
// supervisor only decides how the command ends; its caller prints the message and exits.

#include "process/Supervisor.h"

#include "pause/Protocol.h"
#include "process/ProcessTable.h"
#include "process/Start.h"
#include "support/Environment.h"
#include "support/Limits.h"
#include "support/Scratch.h"

#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <chrono>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace std::chrono_literals;

namespace kerf {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int interruptions[] = {SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM};

/// Returns SIGCHLD and the interrupts, except any that the user ignores, as nohup does.
sigset_t awaitedSignals() {
  sigset_t signals;
  ::sigemptyset(&signals);
  ::sigaddset(&signals, SIGCHLD);
  for (int signal : interruptions)
    if (struct sigaction action{};
        ::sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN)
      ::sigaddset(&signals, signal);
  return signals;
}

class Supervisor {
public:
  explicit Supervisor(const SupervisorOptions &options) : options(options) {}

  SupervisorResult start();

private:
  /// What the child had already used when the supervisor first saw it reading an input.
  struct Baseline {
    unsigned reading = 0;
    Clock::time_point time;
    uint64_t memory = 0;
    double seconds = 0;
  };

  bool startChild();
  void becomeChild(pid_t parent) const;
  SupervisorResult supervise();
  ChildEnded standInFront();
  int awaitSignal() const;
  int awaitChild();
  void enforceLimits();
  void endOrphans() const;
  void removeLeftovers() const;
  int finishChild();
  std::string describeDeath(int signal) const;
  std::optional<std::string> failureOf(int status) const;

  SupervisorOptions options;
  sigset_t signals = awaitedSignals();
  /// The original signal mask, which each child restores.
  sigset_t mask{};
  /// A shell can hand its own children on through `exec`, and those are not kerf's to end.
  std::vector<pid_t> inherited = childProcesses();
  std::unique_ptr<Scratch> scratch;
  Journal journal;
  Journal::State state;
  Baseline baseline;
  pid_t child = 0;
  /// The supervisor has the process in front of it here, and that process has 0.
  pid_t front = 0;
  int interruption = 0;
  /// Describes the limit at which the child was stopped. Empty if it passed none.
  std::string excess;
};

void Supervisor::becomeChild(pid_t parent) const {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  // The kernel sends no signal if the parent died before that request.
  if (::getppid() != parent)
    ::raise(SIGKILL);
  if (rlimit core{}; ::getrlimit(RLIMIT_CORE, &core) == 0) {
    core.rlim_cur = 0;
    ::setrlimit(RLIMIT_CORE, &core);
  }
  // The parent removes this folder, and with it the temporary files of the child and its tools.
  if (scratch)
    setVariable("TMPDIR", scratch->folder());
  ::sigprocmask(SIG_SETMASK, &mask, nullptr);
}

/// Returns true in the parent. Returns false in the child, or if the fork fails.
bool Supervisor::startChild() {
  // A missing temporary folder is no error yet: a command that needs one reports it.
  scratch = expectedToOptional(Scratch::create()).value_or(nullptr);
  if (scratch)
    journal.addTemporary(scratch->folder());
  pid_t parent = ::getpid();
  child = ::fork();
  if (child == 0) {
    becomeChild(parent);
    // The child must not remove the folder, which belongs to the parent.
    BuryPointer(std::move(scratch));
  } else if (child < 0) {
    scratch.reset();
    ::sigprocmask(SIG_SETMASK, &mask, nullptr);
  }
  return child > 0;
}

/// Returns the next signal, or a negative number if none comes within a tick.
int Supervisor::awaitSignal() const {
  constexpr timespec tick = {0, 20'000'000};
  return ::sigtimedwait(&signals, nullptr, &tick);
}

void Supervisor::enforceLimits() {
  journal.update(state);
  if (!state.reading || !excess.empty())
    return;
  if (baseline.reading != state.readings)
    baseline = {state.readings, Clock::now(), residentBytes(child), busiestThreadSeconds(child)};

  uint64_t memory = maxReadingMemory(state.reading->bytes, state.reading->threads);
  double seconds = maxReadingSeconds(state.reading->bytes);
  if (residentBytes(child) > baseline.memory + memory)
    excess = formatv("needs over {0} MB of memory", memory >> 20);
  // The limit is on CPU time, since a busy machine can stretch elapsed time without end. The clock
  // is checked first only because that is cheaper.
  else if (std::chrono::duration<double>(Clock::now() - baseline.time).count() > seconds &&
           busiestThreadSeconds(child) > baseline.seconds + seconds)
    excess = formatv("takes over {0:F0} seconds", seconds);
  if (!excess.empty())
    ::kill(child, SIGKILL);
}

/// Returns the child's exit status, or minus the signal that killed it.
int Supervisor::awaitChild() {
  int status = 0;
  while (::waitpid(child, &status, WNOHANG) == 0) {
    // The process in front has no limits to enforce, and so sleeps until a signal comes.
    int signal = front ? awaitSignal() : ::sigwaitinfo(&signals, nullptr);
    if (front && ::getppid() != front)
      signal = SIGKILL;
    if (signal < 0) {
      if (front)
        enforceLimits();
    } else if (signal != SIGCHLD) {
      interruption = signal;
      ::kill(child, signal);
    }
  }
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

/// Ends the child's own children, which this process has adopted as their subreaper. SIGTERM comes
/// first, so that a launcher has time to cancel its jobs.
void Supervisor::endOrphans() const {
  Clock::time_point deadline = Clock::now() + 2s;
  std::vector<pid_t> asked;
  for (bool anyLeft = true; anyLeft;) {
    while (::waitpid(-1, nullptr, WNOHANG) > 0)
      continue;
    anyLeft = false;
    for (pid_t orphan : childProcesses()) {
      // A paused front end is meant to outlive the command, and ends by itself if it is of no use.
      if (is_contained(inherited, orphan) || nameOfProcess(orphan) == pause::processName)
        continue;
      anyLeft = true;
      if (Clock::now() > deadline)
        ::kill(orphan, SIGKILL);
      else if (!is_contained(asked, orphan))
        ::kill(asked.emplace_back(orphan), SIGTERM);
    }
    if (anyLeft)
      awaitSignal();
  }
}

void Supervisor::removeLeftovers() const {
  for (const std::string &path : reverse(state.temporaries))
    if (::remove(path.c_str()) != 0 && errno != ENOENT)
      std::ignore = sys::fs::remove_directories(path);
  for (const std::string &path : reverse(state.outputs))
    ::remove(path.c_str());
}

std::string Supervisor::describeDeath(int signal) const {
  std::string end = describeEnd(-signal);
  if (!state.reading)
    return (state.input.empty() ? "" : state.input + ": ") + "kerf " + end +
           (signal == SIGKILL ? "; the machine may be out of memory"
                              : "; unless the input is damaged, please report this");
  if (excess.empty() && signal == SIGKILL)
    return state.reading->name +
           ": kerf was killed as it read this; the machine may be out of memory";
  return state.reading->name + ": damaged, or nested too deeply: LLVM's reader " +
         (excess.empty() ? end : excess + " (KERF_SUPERVISE=0 lifts the limit)");
}

/// Returns why a fallback should run, or nothing if the child did its work or reported an error of
/// the user's.
std::optional<std::string> Supervisor::failureOf(int status) const {
  if (status >= 0 || (state.failure && state.reading))
    return state.failure;
  if (!state.reading)
    return state.input + ": kerf " + describeEnd(status);
  return state.reading->name + ": kerf's reader " + (excess.empty() ? describeEnd(status) : excess);
}

/// Waits for the child and cleans up after it. Returns its status, and notes any interrupt.
int Supervisor::finishChild() {
  int status = awaitChild();
  journal.update(state);
  if (status != 0) {
    endOrphans();
    removeLeftovers();
  }
  if (options.jobserver)
    options.jobserver->giveAllBack();
  scratch.reset();

  if (is_contained(interruptions, -status))
    interruption = -status;
  // An interrupt from the terminal reaches every process. It can end a worker, and so the child,
  // while it is still pending here.
  constexpr timespec noWait = {0, 0};
  for (int signal = 0; (signal = ::sigtimedwait(&signals, nullptr, &noWait)) > 0;)
    if (signal != SIGCHLD)
      interruption = signal;
  return status;
}

SupervisorResult Supervisor::supervise() {
  int status = finishChild();
  std::string death = status < 0 ? describeDeath(-status) : "";
  if (std::optional<std::string> failure = failureOf(status);
      failure && options.hasFallback && !interruption) {
    // The second child must not be judged by what the first one read and wrote.
    state = {.input = state.input, .position = state.position};
    if (!startChild())
      return RunFallback{std::move(*failure)};
    status = finishChild();
    death = state.input + ": the real " + options.name.str() + " " + describeEnd(status);
  }
  if (status < 0)
    return ChildEnded{.status = 1, .signal = interruption, .message = std::move(death)};
  return ChildEnded{.status = status, .signal = interruption};
}

/// The child is the supervisor here, and has already cleaned up unless it was killed.
ChildEnded Supervisor::standInFront() {
  int status = awaitChild();
  if (status >= 0)
    return {.status = status, .signal = interruption};
  if (is_contained(interruptions, -status))
    return {.status = 1, .signal = -status};
  endOrphans();
  journal.update(state);
  removeLeftovers();
  if (options.jobserver)
    options.jobserver->giveAllBack();
  return {.status = 1, .signal = interruption, .message = describeDeath(-status)};
}

SupervisorResult Supervisor::start() {
  int file = ::memfd_create("journal", MFD_CLOEXEC);
  if (file < 0)
    return DoWork{};
  ::fcntl(file, F_SETFL, O_APPEND);
  journal = Journal(file);

  ::signal(SIGCHLD, SIG_DFL);
  ::sigprocmask(SIG_BLOCK, &signals, &mask);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  pid_t first = ::getpid();
  if ((child = ::fork()) > 0)
    return standInFront();
  // If no process could be started, this one stays behind its own parent.
  front = child == 0 ? first : ::getppid();
  // This signal only wakes the supervisor, which then sees that it has another parent.
  ::prctl(PR_SET_PDEATHSIG, SIGCHLD);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  if (startChild())
    return supervise();
  return DoWork{child == 0 ? journal : Journal()};
}

} // namespace

SupervisorResult forkSupervised(const SupervisorOptions &options) {
  return Supervisor(options).start();
}

} // namespace kerf
