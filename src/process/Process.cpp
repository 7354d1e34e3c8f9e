#include "process/Process.h"

#include "process/Start.h"
#include "support/Environment.h"
#include "support/Path.h"
#include "support/Scratch.h"
#include "support/Secrets.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <set>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

/// The dynamic loader writes a log for each process, with a line for each file that it loads.
/// A file that it has sought in a program's own RPATH counts too, since one may yet appear there.
static std::vector<std::string> readLoaderLogs(const Scratch &scratch) {
  std::set<std::string> libraries;
  for (const std::string &path : listFolder(scratch.folder())) {
    std::string log = sys::path::filename(path).starts_with("loader.") ? contentsOf(path) : "";
    bool isInOwnPath = false;
    for (StringRef line : split(log, '\n')) {
      if (StringRef file = line.split("  trying file=").second; file.empty())
        isInOwnPath = line.contains("PATH from file ");
      else if (isInOwnPath && sys::fs::is_directory(sys::path::parent_path(file)))
        libraries.insert(absolutePath(file));
      for (StringRef mark : {"calling init: ", "transferring control: "})
        if (StringRef file = line.split(mark).second; file.contains('/'))
          libraries.insert(absolutePath(file));
      if (StringRef name = line.split("\tfile=").second.split(" [").first;
          !name.empty() && !name.contains('/'))
        libraries.insert(name.str());
    }
  }
  return {libraries.begin(), libraries.end()};
}

/// clang's heap only grows, and costs fewer page faults in large steps. A back end
/// frees much and soon needs it again, but a front end is slower with a larger cache of such
/// blocks. The user's own settings come last, and so win.
static std::string tuneAllocator(ArrayRef<std::string> compiler) {
  std::string own = "glibc.malloc.top_pad=8388608:glibc.malloc.mmap_threshold=33554432";
  if (is_contained(compiler, "ir"))
    own += ":glibc.malloc.tcache_count=4000";
  return "GLIBC_TUNABLES=" + withFirstFolder("GLIBC_TUNABLES", own);
}

namespace {

/// A pseudo-terminal that passes on bytes as they are.
class Terminal {
public:
  Terminal() : reader(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC)) {
    char name[64];
    if (reader >= 0 && ::unlockpt(reader) == 0 && ::ptsname_r(reader, name, sizeof name) == 0)
      writer = ::open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (termios mode{}; ::tcgetattr(writer, &mode) == 0) {
      ::cfmakeraw(&mode);
      ::tcsetattr(writer, TCSANOW, &mode);
    }
  }
  Terminal(const Terminal &) = delete;
  Terminal &operator=(const Terminal &) = delete;
  ~Terminal() {
    for (int end : {reader, writer})
      if (end >= 0)
        ::close(end);
  }

  /// Reads until all other processes have closed the terminal.
  std::string readAll() {
    ::close(std::exchange(writer, -1));
    std::string text;
    char buffer[4096];
    for (ssize_t size = 0; (size = ::read(reader, buffer, sizeof buffer)) > 0;)
      text.append(buffer, size);
    return text;
  }

  int reader, writer = -1;
};

} // namespace

bool RunningProgram::hasEnded() const {
  siginfo_t end{};
  return ::waitid(P_PID, process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

void RunningProgram::waitUpTo(std::chrono::milliseconds time) const {
  pollfd end{static_cast<int>(::syscall(SYS_pidfd_open, process, 0)), POLLIN, 0};
  ::poll(&end, 1, static_cast<int>(time.count()));
  if (end.fd >= 0)
    ::close(end.fd);
}

Expected<ProcessResult> runProgram(ArrayRef<std::string> command, const RunOptions &options) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::string out = scratch->path("out"), err = scratch->path("err");
  std::vector<std::string> environment = options.variables;
  if (options.listsLibraries)
    environment.insert(environment.end(),
                       {"LD_DEBUG=files,libs", "LD_DEBUG_OUTPUT=" + scratch->path("loader")});
  bool isFrontEnd = command.size() > 1 && command[1] == "-cc1";
  if (isFrontEnd)
    environment.push_back(tuneAllocator(command));
  auto isGiven = [own = environment](StringRef variable) {
    return any_of(
        own, [&](StringRef given) { return given.split('=').first == variable.split('=').first; });
  };
  // The user's own LD_DEBUG would redirect that log, or mix one into the program's messages.
  // A front end may be paused, but any other program may start kerf's drop-ins.
  for (std::string &inherited : allVariables())
    if (!inherited.starts_with("LD_DEBUG") && !isGiven(inherited) &&
        !(isFrontEnd && isSecretVariable(inherited)))
      environment.push_back(std::move(inherited));

  StartOptions start{.in = "/dev/null",
                     .out = out,
                     .err = err,
                     .folder = options.folder.str(),
                     .environment = environment,
                     .endsWithThread = true};
  std::optional<Terminal> terminal;
  if (options.errorsGoToTerminal)
    start.err = terminal.emplace().writer;
  pid_t process = 0;
  if (Error error = startProgram(command, start).moveInto(process))
    return fileError(command.front(), "cannot run: " + toString(std::move(error)));

  std::string shown = terminal ? terminal->readAll() : "";
  if (Error error = options.meanwhile ? options.meanwhile({process}) : Error::success()) {
    ::kill(process, SIGKILL);
    waitFor(process);
    return error;
  }
  ProcessResult result{.status = waitFor(process), .err = std::move(shown)};
  if (Error error = readFile(out).moveInto(result.out))
    return error;
  if (Error error = terminal ? Error::success() : readFile(err).moveInto(result.err))
    return error;
  if (result.status < 0) {
    result.err += command.front() + ": " + ::strsignal(-result.status) + "\n";
    result.status = 1;
  }
  if (options.listsLibraries)
    result.libraries = readLoaderLogs(*scratch);
  return result;
}

} // namespace kerf
