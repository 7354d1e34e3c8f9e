#pragma once

#include "support/Error.h"

#include <string>
#include <sys/types.h>
#include <vector>

namespace kerf {

struct ProcessResult {
  /// Not 0 if the program failed or was killed.
  int status = 0;
  std::string out, err;
  /// The programs and shared libraries that it and its children ran, at start or later. Ascending.
  std::vector<std::string> libraries;
};

/// A program that `runProgram` has started, and not yet waited for.
struct RunningProgram {
  pid_t process;
  /// The file that its standard output goes to.
  std::string outputPath;

  bool hasEnded() const;
};

/// Runs `command`, whose first word is a path, with no input and no shell, in `folder` if given. It
/// is an error only if the program cannot be started, or if `meanwhile` fails, which kills it.
Expected<ProcessResult>
runProgram(llvm::ArrayRef<std::string> command, llvm::StringRef folder = "",
           llvm::function_ref<Error(const RunningProgram &)> meanwhile = nullptr);

/// The same, but a status other than 0 is an error too, which quotes the program.
Expected<ProcessResult> runProgramOrFail(llvm::ArrayRef<std::string> command,
                                         llvm::StringRef folder = "");

/// Pointers to `words`, and then null, as exec takes them.
std::vector<char *> toArgv(llvm::ArrayRef<std::string> words);

/// Waits for a child to end. Returns its exit status, or minus the signal that killed it.
int waitFor(pid_t process);
/// Such a status in words: "exited with 1", or "died (Killed)".
std::string describeEnd(int status);

} // namespace kerf
