#pragma once

#include "support/Error.h"
#include "support/Journal.h"

#include <atomic>
#include <mutex>
#include <sys/types.h>
#include <vector>

namespace kerf {

struct LauncherOptions {
  /// Runs the words that follow it elsewhere, and waits for them: "srun -N1 -n1 --exact", say.
  std::vector<std::string> command;
  /// The command's variables, as NAME=VALUE.
  std::vector<std::string> environment;
  /// A folder that the other machines see under the same path.
  std::string workFolder;
  /// How many commands may run at once.
  unsigned lanes = 1;
  /// Hears of failures. They are no part of a result, and so must not be cached with it.
  WarningHandler warn;
  Journal journal;
};

/// Runs commands on other machines, through the user's own engine. They exchange files with this
/// process in a hidden folder, which exists only while it is needed.
class Launcher {
public:
  explicit Launcher(LauncherOptions given);
  Launcher(const Launcher &) = delete;
  Launcher &operator=(const Launcher &) = delete;
  ~Launcher() { finish(); }

  unsigned lanes() const { return options.lanes; }

  /// A path in the folder that was never used before, so no machine has cached anything about it.
  Expected<std::string> newPath();
  /// Waits for `words` to run. Unless they exit with 0, the error says how they ended, and quotes
  /// them. A lane serves one thread at a time.
  Error run(llvm::ArrayRef<std::string> words, unsigned lane);

  /// Some work was done elsewhere.
  void noteSuccess() { failuresInARow = 0; }
  /// Some work had to be done here instead. Only the first time is reported.
  void noteFailure(const llvm::Twine &reason);
  /// False once cancelled, or once it has failed so often that more attempts would only cost time.
  bool isUsable() const { return !cancelled && failuresInARow < 3; }

  /// Ends the commands that run, and those that start before `finish`.
  void cancel();
  /// Once no command runs: removes the folder, and is ready for more.
  void finish();

private:
  LauncherOptions options;
  std::string folder;
  std::mutex creating;
  std::atomic<bool> hasFolder = false, cancelled = false, hasWarned = false;
  std::atomic<unsigned> paths = 0, failuresInARow = 0;
  /// By lane; 0 if none.
  std::vector<std::atomic<pid_t>> processes;
};

} // namespace kerf
