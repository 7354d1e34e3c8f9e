// The one place where kerf starts another program.

#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <sys/types.h>
#include <variant>

namespace kerf {

/// Where a standard stream of a new program leads: to this process's own stream (the default), to
/// an open descriptor, or to the file at a path. A missing output file is created.
using Redirection = std::variant<std::monostate, int, std::string>;

struct StartOptions {
  Redirection in, out, err;
  /// The program's working folder. Empty keeps this process's folder.
  std::string folder;
  /// The program's variables, as NAME=VALUE.
  llvm::ArrayRef<std::string> environment;
  /// Whether a first word without a slash is looked up on PATH.
  bool searchesPath = false;
  /// Whether the program gets SIGTERM once the calling thread has ended, however that comes about.
  /// The same thread must then be the one to wait for it.
  bool endsWithThread = false;
};

/// Starts `command` without a shell, and returns the process, which the caller must `waitFor`. Any
/// thread may call it. An error holds only the system's reason, so the caller names the program.
Expected<pid_t> startProgram(llvm::ArrayRef<std::string> command, const StartOptions &options);

/// Replaces this process with `command`, whose first word is a path. Returns only if that fails.
Error replaceProcess(llvm::ArrayRef<std::string> command);

/// Waits for a child to end. Returns its exit status, or minus the signal that killed it.
int waitFor(pid_t process);
/// Returns the CPU time of the calling thread, and of the children that it has waited for.
double cpuSecondsOfThread();
/// Returns the same for the whole process.
double cpuSecondsOfProcess();
/// Puts a result of `waitFor` in words: "exited with 1", or "died (Killed)".
std::string describeEnd(int status);

} // namespace kerf
