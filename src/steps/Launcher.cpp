#include "steps/Launcher.h"

#include "process/Start.h"
#include "support/Files.h"
#include "support/OutputFiles.h"
#include "support/Path.h"
#include "support/Secrets.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

Launcher::Launcher(LauncherOptions given) : options(std::move(given)) {
  SmallString<32> name;
  fs::createUniquePath(".kerf-work-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  folder = absolutePath(pathIn(options.workFolder, name));
}

Expected<std::string> Launcher::newPath() {
  std::scoped_lock lock(mutex);
  if (!hasFolder.exchange(true)) {
    options.journal.addTemporary(folder);
    if (std::error_code code = fs::create_directories(folder, true, fs::all_all)) {
      hasFolder = false;
      return make_error<WriteError>(sys::path::parent_path(folder), code);
    }
  }
  return folder + "/" + utostr(++paths);
}

static std::string lastLines(int log) {
  constexpr size_t most = 5;
  std::string text = contentsOf("/proc/self/fd/" + itostr(log));
  SmallVector<StringRef> lines;
  SplitString(text, lines, "\r\n");
  std::string quoted;
  for (StringRef line : ArrayRef(lines).take_back(most))
    (quoted += "\n>>> ") += line;
  return quoted;
}

Error Launcher::run(ArrayRef<std::string> words) {
  std::vector<std::string> command = options.command;
  append_range(command, words);
  std::string name = "'" + command.front() + "'";
  // A scheduler prints notes on queues and jobs, which are shown only if the command fails.
  int log = ::memfd_create("launcher", MFD_CLOEXEC);
  if (log < 0)
    return makeError("cannot run " + name + ": " + sys::StrError());

  std::vector<std::string> environment(options.environment.begin(), options.environment.end());
  erase_if(environment, isSecretVariable);
  StartOptions start{
      .in = "/dev/null", .out = log, .err = log, .environment = environment, .searchesPath = true};
  std::string failure;
  pid_t process = 0;
  if (Error error = startProgram(command, start).moveInto(process)) {
    failure = "cannot run " + name + ": " + toString(std::move(error));
  } else {
    std::unique_lock lock(mutex);
    processes.insert(process);
    lock.unlock();
    if (cancelled)
      ::kill(process, SIGTERM);
    // The process is reaped only after it leaves the set, so that `cancel` cannot signal another
    // process that has been given its number.
    siginfo_t ignored;
    sys::RetryAfterSignal(-1, ::waitid, P_PID, process, &ignored, WEXITED | WNOWAIT);
    lock.lock();
    processes.erase(process);
    lock.unlock();
    if (int status = waitFor(process))
      failure = name + " " + describeEnd(status) + lastLines(log);
  }
  ::close(log);
  return failure.empty() ? Error::success() : makeError(failure);
}

void Launcher::noteFailure(const Twine &reason) {
  if (cancelled)
    return;
  ++failuresInARow;
  if (!hasWarned.exchange(true))
    warn(options.warn, "compiling here what the launcher did not: " + reason);
}

void Launcher::cancel() {
  cancelled = true;
  std::scoped_lock lock(mutex);
  for (pid_t process : processes)
    ::kill(process, SIGTERM);
}

void Launcher::finish() {
  if (hasFolder.exchange(false))
    std::ignore = fs::remove_directories(folder);
  cancelled = false;
}

} // namespace kerf
