#include "process/Process.h"

#include "support/Scratch.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <set>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

/// The dynamic loader writes a log for each process, with a line for each file that it starts.
static std::vector<std::string> readLoaderLogs(const Scratch &scratch) {
  std::set<std::string> libraries;
  std::error_code code;
  for (sys::fs::directory_iterator entry(scratch.folder(), code), end; entry != end && !code;
       entry.increment(code)) {
    if (!sys::path::filename(entry->path()).starts_with("loader."))
      continue;
    std::string log = expectedToOptional(readFile(entry->path())).value_or("");
    for (StringRef line : split(log, '\n'))
      for (StringRef mark : {"calling init: ", "transferring control: "})
        if (StringRef file = line.split(mark).second; file.starts_with("/"))
          libraries.insert(file.str());
  }
  return {libraries.begin(), libraries.end()};
}

std::vector<char *> toArgv(ArrayRef<std::string> words) {
  std::vector<char *> pointers;
  for (const std::string &word : words)
    pointers.push_back(const_cast<char *>(word.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

int waitFor(pid_t process) {
  int status = 0;
  sys::RetryAfterSignal(-1, ::waitpid, process, &status, 0);
  return WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status);
}

std::string describeEnd(int status) {
  if (status < 0)
    return std::string("died (") + ::strsignal(-status) + ")";
  return "exited with " + itostr(status);
}

bool RunningProgram::hasEnded() const {
  siginfo_t end{};
  return ::waitid(P_PID, process, &end, WEXITED | WNOHANG | WNOWAIT) != 0 || end.si_pid != 0;
}

// Not llvm::sys::ExecuteAndWait, which cannot choose the folder.
Expected<ProcessResult> runProgram(ArrayRef<std::string> command, StringRef folder,
                                   function_ref<Error(const RunningProgram &)> meanwhile) {
  std::unique_ptr<Scratch> scratch;
  if (Error error = Scratch::create().moveInto(scratch))
    return error;
  std::string out = scratch->path("out"), err = scratch->path("err");
  std::vector<std::string> environment = {"LD_DEBUG=files",
                                          "LD_DEBUG_OUTPUT=" + scratch->path("loader")};
  for (char **variable = environ; *variable; ++variable)
    if (!StringRef(*variable).starts_with("LD_DEBUG"))
      environment.emplace_back(*variable);
  SmallString<128> program(command.front());
  std::ignore = sys::fs::make_absolute(program);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  ::posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  ::posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, out.c_str(), O_WRONLY | O_CREAT,
                                     0600);
  ::posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, err.c_str(), O_WRONLY | O_CREAT,
                                     0600);
  std::string workingFolder = folder.str();
  if (!folder.empty())
    ::posix_spawn_file_actions_addchdir_np(&actions, workingFolder.c_str());
  pid_t process = 0;
  int problem = ::posix_spawn(&process, program.c_str(), &actions, nullptr, toArgv(command).data(),
                              toArgv(environment).data());
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem)
    return fileError(command.front(), "cannot run: " + sys::StrError(problem));

  if (Error error = meanwhile ? meanwhile({process, out}) : Error::success()) {
    ::kill(process, SIGKILL);
    waitFor(process);
    return error;
  }
  ProcessResult result{.status = waitFor(process)};
  if (Error error = readFile(out).moveInto(result.out))
    return error;
  if (Error error = readFile(err).moveInto(result.err))
    return error;
  if (result.status < 0) {
    result.err += command.front() + ": " + ::strsignal(-result.status) + "\n";
    result.status = 1;
  }
  result.libraries = readLoaderLogs(*scratch);
  return result;
}

Expected<ProcessResult> runProgramOrFail(ArrayRef<std::string> command, StringRef folder) {
  Expected<ProcessResult> result = runProgram(command, folder);
  if (result && result->status != 0)
    return makeError(sys::path::filename(command.front()) + " failed:\n" +
                     StringRef(result->out + result->err).rtrim());
  return result;
}

} // namespace kerf
