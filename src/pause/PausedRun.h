#pragma once

#include "pause/LoggedRun.h"
#include "pause/Opening.h"
#include "pause/Padding.h"
#include "pause/RegionTable.h"
#include "pause/Registry.h"

namespace kerf {

struct PausingServices {
  const Registry &registry;
  Cache &cache;
  const std::string &library;
  /// This is the user's whole command.
  llvm::ArrayRef<std::string> command;
  StepContext &context;
};

/// Makes a run's results those of the job, or says why it cannot. The run may have failed.
using Finisher = llvm::function_ref<Error(LoggedRun &)>;

/// One run of a front end. It starts from the paused process that has read the most of what it
/// needs, if there is one, and leaves those behind that the next run is likely to need.
class PausedRun {
public:
  /// `job` prints its module to standard output. `surroundings` has all else that a process must
  /// have in common with the run, apart from what it has looked at. With a `finisher` the job
  /// prints bitcode or an object instead, in which kerf renames nothing, and so is never shared.
  PausedRun(const Job &job, const Key &surroundings, const PausingServices &services,
            Finisher finisher = nullptr);

  /// Returns the job's own results, or nothing if the job has to run without pauses. Fails
  /// with `Postponed` while another run makes the process that this one should fork.
  Expected<std::optional<LoggedRun>> run();

  /// The run has started from a paused process.
  bool isFork = false;

private:
  /// One way to do the run.
  struct Attempt {
    /// If there is no process, the run starts a new one.
    std::optional<PausedState> base;
    /// A shared run starts with the includes that were taken from this.
    std::optional<Opening> opening;
    Record includes;
    /// The text has these ends: of the shared includes, and of the source's leading lines.
    std::string text;
    uint64_t includesEnd = 0, leadingEnd = 0;
    std::optional<PaddedHeader> header;
  };

  std::optional<Record> findSharedIncludes();
  std::optional<Attempt> layOut(std::optional<PausedState> base,
                                std::optional<Record> includes) const;
  std::optional<PaddedHeader> padEditedHeader(llvm::ArrayRef<Lookup> seen) const;
  Attempt choose(const std::optional<Record> &wanted);
  Key noteKey(const Record &includes) const;
  Expected<LoggedRun> launch(const Attempt &attempt, std::optional<RunFolder> &folder) const;
  Error makeExact(const Attempt &attempt, LoggedRun &run) const;
  void keepPauses(const Attempt &attempt, const LoggedRun &run, llvm::StringRef messages,
                  bool isExact) const;
  Expected<std::optional<LoggedRun>> attempt(const std::optional<Record> &wanted, bool &wasShared);
  bool takesChecksum() const;
  void explain(const llvm::Twine &words) const;

  const Job &job;
  PausingServices services;
  Finisher finisher;
  std::vector<Flag> flags;
  std::string source, contents, sourceInode;
  size_t leading = 0;
  SearchPath searchPath;
  /// The second of each pair is for a shared run.
  Job jobs[2];
  std::string families[2];
  std::vector<RunFile> files;
  /// This header has changed since a process read it, and is likely to change again.
  std::string editedHeader;
  std::optional<PausedRegions> regions;
  std::string prologue;
};

} // namespace kerf
