// Runs a program to its end, and collects what it printed.

#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <chrono>
#include <string>
#include <vector>

namespace kerf {

struct ProcessResult {
  /// The exit status. If a signal killed the program, this is 1 and `err` names the signal.
  int status = 0;
  std::string out, err;
  /// The sorted paths of the programs and shared libraries that the program and its children
  /// loaded, at start or later, and the bare names that they asked the loader for. Empty unless
  /// `RunOptions::listsLibraries` is set.
  std::vector<std::string> libraries;
};

/// A program that `runProgram` has started, and not yet waited for.
struct RunningProgram {
  pid_t process;

  bool hasEnded() const;
  /// Returns after that time, or as soon as the program ends.
  void waitUpTo(std::chrono::milliseconds time) const;
};

struct RunOptions {
  /// The program's working folder. Empty keeps this process's folder.
  llvm::StringRef folder;
  /// Is called once the program has started. If it returns an error, the program is killed.
  llvm::function_ref<Error(const RunningProgram &)> meanwhile;
  /// Whether to fill `ProcessResult::libraries`, on which a cached result depends. The dynamic
  /// loader must then write a log, which takes time.
  bool listsLibraries = false;
  /// The program gets these variables, as NAME=VALUE, in place of any of the same names.
  std::vector<std::string> variables;
  /// Its standard error is a terminal, from which `ProcessResult::err` is read. `meanwhile` is then
  /// called only once the program has closed that.
  bool errorsGoToTerminal = false;
};

/// Runs `command`, whose first word is a path, with no input and no shell. Any thread may call it.
/// A program that fails gives a result, not an error.
Expected<ProcessResult> runProgram(llvm::ArrayRef<std::string> command,
                                   const RunOptions &options = {});

} // namespace kerf
