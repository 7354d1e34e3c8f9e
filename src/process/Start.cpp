#include "process/Start.h"

#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

/// Returns pointers to `words` and then a null pointer, as exec takes them.
static std::vector<char *> toArgv(ArrayRef<std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

static bool redirect(int stream, const Redirection &target) {
  int descriptor = stream;
  if (const int *given = std::get_if<int>(&target)) {
    descriptor = *given;
  } else if (const std::string *path = std::get_if<std::string>(&target)) {
    // There may be no other descriptor to spare.
    ::close(stream);
    int access = stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC;
    descriptor = ::open(path->c_str(), access | O_CLOEXEC, 0600);
  } else {
    return true;
  }
  return descriptor == stream ? ::fcntl(stream, F_SETFD, 0) == 0 : ::dup2(descriptor, stream) >= 0;
}

namespace {

/// The new process shares this one's memory until it runs the program, and must not allocate. So
/// all that it needs is made beforehand.
struct Launch {
  const StartOptions &options;
  const char *program;
  char *const *words, *const *variables;
  pid_t parent;
  sigset_t mask;
  /// The reason why the program cannot run goes to this pipe.
  int report;

  [[noreturn]] void becomeProgram() const;
  /// This has a frame of its own, which is all that the new process may overwrite.
  [[gnu::noinline]] pid_t start() const;
};

void Launch::becomeProgram() const {
  if (options.endsWithThread)
    ::prctl(PR_SET_PDEATHSIG, SIGTERM);
  // The kernel sends no signal if the parent died before that request.
  if (::getppid() == parent && redirect(STDOUT_FILENO, options.out) &&
      redirect(STDERR_FILENO, options.err) && redirect(STDIN_FILENO, options.in) &&
      (options.folder.empty() || ::chdir(options.folder.c_str()) == 0)) {
    ::sigprocmask(SIG_SETMASK, &mask, nullptr);
    (options.searchesPath ? ::execvpe : ::execve)(program, words, variables);
  }
  int problem = errno;
  std::ignore = ::write(report, &problem, sizeof problem);
  ::_exit(127);
}

pid_t Launch::start() const {
  pid_t process = ::vfork();
  if (process == 0)
    becomeProgram();
  return process;
}

} // namespace

// posix_spawn cannot tie a program's life to its caller's, and fork would copy a large process.
Expected<pid_t> startProgram(ArrayRef<std::string> command, const StartOptions &options) {
  // A relative path starts from this process's folder, not from the program's.
  std::string program = command.front();
  if (!options.searchesPath && !program.empty())
    program = absolutePath(program);
  std::vector<char *> words = toArgv(command), variables = toArgv(options.environment);
  int ends[2];
  if (::pipe2(ends, O_CLOEXEC) != 0)
    return errorCodeToError(errnoAsErrorCode());
  Launch launch{.options = options,
                .program = program.c_str(),
                .words = words.data(),
                .variables = variables.data(),
                .parent = ::getpid(),
                .report = ends[1]};

  // None of this process's signal handlers is to run in the new one.
  sigset_t all;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, &launch.mask);
  pid_t process = launch.start();
  int problem = process < 0 ? errno : 0;
  ::pthread_sigmask(SIG_SETMASK, &launch.mask, nullptr);
  ::close(ends[1]);
  if (process > 0 && sys::RetryAfterSignal(-1, ::read, ends[0], &problem, sizeof problem) > 0)
    waitFor(process);
  ::close(ends[0]);
  if (problem)
    return errorCodeToError({problem, std::generic_category()});
  return process;
}

Error replaceProcess(ArrayRef<std::string> command) {
  ::execv(command.front().c_str(), toArgv(command).data());
  return fileError(command.front(), "cannot run: " + errnoAsErrorCode().message());
}

static double cpuSecondsIn(const rusage &usage) {
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static double cpuSecondsOf(int who) {
  rusage usage{};
  ::getrusage(who, &usage);
  return cpuSecondsIn(usage);
}

/// The kernel keeps this sum only for a whole process.
static double &cpuSecondsOfThreadsChildren() {
  thread_local double seconds = 0;
  return seconds;
}

double cpuSecondsOfThread() { return cpuSecondsOf(RUSAGE_THREAD) + cpuSecondsOfThreadsChildren(); }
double cpuSecondsOfProcess() { return cpuSecondsOf(RUSAGE_SELF) + cpuSecondsOf(RUSAGE_CHILDREN); }

int waitFor(pid_t process) {
  int status = 0;
  rusage usage{};
  sys::RetryAfterSignal(-1, ::wait4, process, &status, 0, &usage);
  cpuSecondsOfThreadsChildren() += cpuSecondsIn(usage);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

std::string describeEnd(int status) {
  if (status < 0)
    return std::string("died (") + ::strsignal(-status) + ")";
  return "exited with " + itostr(status);
}

} // namespace kerf
