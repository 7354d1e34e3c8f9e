#pragma once

#include "pause/Protocol.h"
#include "steps/Step.h"
#include "support/Scratch.h"

namespace kerf {

/// What the library has seen of one run of `clang -cc1`.
struct LoggedRun {
  /// A process that the run has left behind.
  struct Pause {
    std::string socket;
    pid_t process = 0;
    /// The process has read so much of each text, printed so much, and made so many lookups.
    uint64_t visible = 0, visibleHeader = 0, messages = 0, lookups = 0;
  };

  /// The status is absent if the run has not come to its own end.
  std::optional<int> status;
  std::string out, err;
  /// These are in the order in which they were first made.
  std::vector<Lookup> lookups;
  /// So many of the first lookups are sure to have been as they say.
  size_t confirmed = 0;
  /// If the run has done something that no lookup tells, this says what.
  std::string unknown;
  bool hasLog = false, hasMappedText = false;
  std::vector<Pause> pauses;
  /// These are as in `Result`, and are set only for a fork.
  double cost = 0, saved = 0;

  bool isRepeatable() const { return hasLog && unknown.empty() && confirmed == lookups.size(); }
};

/// A job knows the file at `path` by `name`, after `pause::runPrefix`.
struct RunFile {
  std::string name, path;
};

struct RunInputs {
  pause::Request request{};
  std::string texts[2];
  std::vector<RunFile> files;
  std::string regions;
};

/// Returns the job with names that are the same in each run, in the place of its temporary files.
Job withRunFiles(Job job, std::vector<RunFile> &files);

/// The folder of one run. It must last until the run's pauses are registered.
class RunFolder {
public:
  static Expected<RunFolder> create(const RunInputs &inputs);

  /// Starts `job` with the `library` preloaded. The job must write to its standard output.
  Expected<LoggedRun> start(Job job, const std::string &library, const StepContext &context,
                            Observer &observer) const;
  /// Has a paused process fork for the run.
  LoggedRun fork(const std::string &socket, const StepContext &context, Observer &observer) const;

private:
  LoggedRun collect(std::optional<int> status, Observer &observer) const;

  std::unique_ptr<Scratch> scratch;
  std::chrono::system_clock::time_point begun = std::chrono::system_clock::now();
};

} // namespace kerf
