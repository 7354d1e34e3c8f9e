#include "process/Start.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <cstring>
#include <fcntl.h>
#include <spawn.h>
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

static void redirect(posix_spawn_file_actions_t &actions, int stream, const Redirection &target) {
  if (const int *descriptor = std::get_if<int>(&target))
    ::posix_spawn_file_actions_adddup2(&actions, *descriptor, stream);
  else if (const std::string *path = std::get_if<std::string>(&target))
    ::posix_spawn_file_actions_addopen(
        &actions, stream, path->c_str(),
        stream == STDIN_FILENO ? O_RDONLY : O_WRONLY | O_CREAT | O_TRUNC, 0600);
}

// llvm::sys::ExecuteNoWait can neither choose the folder nor redirect a stream to a descriptor.
Expected<pid_t> startProgram(ArrayRef<std::string> command, const StartOptions &options) {
  // A relative path starts from this process's folder, not from the program's.
  SmallString<128> program(command.front());
  if (!options.searchesPath && !program.empty())
    std::ignore = sys::fs::make_absolute(program);

  posix_spawn_file_actions_t actions;
  ::posix_spawn_file_actions_init(&actions);
  // The input comes last: if kerf's own input is closed, an output may have descriptor 0.
  redirect(actions, STDOUT_FILENO, options.out);
  redirect(actions, STDERR_FILENO, options.err);
  redirect(actions, STDIN_FILENO, options.in);
  if (!options.folder.empty())
    ::posix_spawn_file_actions_addchdir_np(&actions, options.folder.c_str());

  pid_t process = 0;
  auto *spawn = options.searchesPath ? ::posix_spawnp : ::posix_spawn;
  int problem = spawn(&process, program.c_str(), &actions, nullptr, toArgv(command).data(),
                      options.environment ? toArgv(*options.environment).data() : environ);
  ::posix_spawn_file_actions_destroy(&actions);
  if (problem)
    return errorCodeToError({problem, std::generic_category()});
  return process;
}

Error replaceProcess(ArrayRef<std::string> command) {
  ::execv(command.front().c_str(), toArgv(command).data());
  return fileError(command.front(), "cannot run: " + errnoAsErrorCode().message());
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

} // namespace kerf
