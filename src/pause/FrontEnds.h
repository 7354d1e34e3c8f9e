#pragma once

#include "pause/PausedRun.h"
#include "rewrite/Surroundings.h"
#include "steps/Step.h"

namespace kerf {

/// Runs the jobs of one command that read a source. Any thread may use it.
class FrontEnds {
public:
  explicit FrontEnds(const Surroundings &surroundings);

  /// Returns the unoptimized module of the `given` job, as text, and adds the rest of the run to
  /// the step's result. The front end is a fork of a paused one if that gives the same. `toolchain`
  /// is a digest of the compiler's files.
  Expected<std::string> printModule(const Job &given, llvm::StringRef toolchain,
                                    StepContext &context, bool keepsOrderOfUses = false) const;
  /// Returns the job's own output from a run that forks or leaves a paused front end. Returns
  /// nothing if the job has to run whole, as it has for any `obstacle`.
  Expected<std::optional<std::string>> runPaused(const Job &given, llvm::StringRef toolchain,
                                                 StepContext &context, std::string obstacle,
                                                 Finisher finisher = nullptr) const;
  /// Runs the job whole and never pauses it, but notes what it looks at. Returns its output.
  Expected<std::string> runWhole(const Job &given, llvm::StringRef toolchain,
                                 StepContext &context) const;

private:
  bool canBeLogged(const Job &job, llvm::StringRef toolchain) const;

  Cache &cache;
  const std::vector<std::string> &command;
  /// This is empty if no run is to be logged.
  std::string library;
  std::optional<Registry> registry;
  std::string surroundingsDigest, reasonNotToPause;
};

} // namespace kerf
