#pragma once

#include "steps/Job.h"
#include "steps/Step.h"
#include "store/Cache.h"
#include "support/Journal.h"
#include "support/OutputFiles.h"
#include "support/Scratch.h"

#include <map>

namespace kerf {

/// Has a driver's jobs write the command's outputs elsewhere, so that a job which outlives kerf, or
/// is stopped half-way, leaves nothing that a build would accept.
class StagedOutputs {
public:
  explicit StagedOutputs(const Journal &journal) : journal(journal) {}
  StagedOutputs(const StagedOutputs &) = delete;
  StagedOutputs &operator=(const StagedOutputs &) = delete;
  ~StagedOutputs();

  /// Gives a new path to each job whose output is not in `scratch`. Declines if a rename would not
  /// leave what the job itself does.
  Error redirect(StepGraph &graph, const Scratch &scratch);
  /// Returns where the jobs now write the command's outputs and dependency files.
  std::vector<std::string> files() const;
  /// These hide the part of those paths that is drawn at random.
  Masks marks() const;

  /// Moves the outputs into place, and takes their other paths out of what the jobs have printed.
  /// The dependency files are left to `files`.
  Error commit(Entry &printed, OutputFiles &files);

private:
  struct Output {
    /// The job writes into the folder `home + mark`, and the file belongs in `home`.
    std::string home, mark, name;
    /// The job writes these reports in their own places, and they name its output.
    std::vector<std::string> reports;
  };

  Error redirect(Job &job);

  Journal journal;
  std::vector<Output> outputs;
  /// Every compiler of one source writes the same dependency file, and the driver's last one stays.
  /// This maps the file's path to where that one writes it.
  std::map<std::string, std::string> dependencyFiles;
};

} // namespace kerf
