#pragma once

#include "support/Error.h"
#include "support/Journal.h"

#include <atomic>
#include <mutex>
#include <set>
#include <sys/types.h>
#include <vector>

namespace kerf {

struct LauncherOptions {
  /// A command that runs its further arguments on another machine and waits for them, such as
  /// "srun -N1 -n1 --exact".
  std::vector<std::string> command;
  /// The command's variables, as NAME=VALUE.
  std::vector<std::string> environment;
  /// A folder that the other machines see under the same path.
  std::string workFolder;
  /// Receives the launcher's failures, which must not be cached with a result's own warnings.
  WarningHandler warn;
  Journal journal;
};

/// Runs commands on other machines, through the user's own scheduler. They exchange files with this
/// process in a hidden folder, which exists only while it is needed.
class Launcher {
public:
  explicit Launcher(LauncherOptions given);
  Launcher(const Launcher &) = delete;
  Launcher &operator=(const Launcher &) = delete;
  ~Launcher() { finish(); }

  /// Returns an unused path in the folder, so that no machine has a stale view of the file.
  Expected<std::string> newPath();
  /// Runs the command `words` elsewhere, and waits for it. If it fails, the error says how it ended
  /// and quotes its last lines. Any thread may call this.
  Error run(llvm::ArrayRef<std::string> words);

  /// Records that another machine did some work.
  void noteSuccess() { failuresInARow = 0; }
  /// Records that some work had to be done here instead. Only the first failure prints a warning.
  void noteFailure(const llvm::Twine &reason);
  /// A launcher is unusable once it is cancelled, or has failed so often that more attempts would
  /// only cost time.
  bool isUsable() const { return !cancelled && failuresInARow < 3; }

  /// Ends the commands that run, and those that start before `finish`.
  void cancel();
  /// Removes the folder, and makes the launcher ready for reuse. No command may still be running.
  void finish();

private:
  LauncherOptions options;
  std::string folder;
  std::mutex mutex;
  std::atomic<bool> hasFolder = false, cancelled = false, hasWarned = false;
  std::atomic<unsigned> paths = 0, failuresInARow = 0;
  std::set<pid_t> processes;
};

} // namespace kerf
