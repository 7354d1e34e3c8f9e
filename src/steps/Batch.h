// A batch is some errands that go to another machine together, as two files: one that asks, and one
// that answers.

#pragma once

#include "steps/Launcher.h"
#include "steps/Step.h"
#include "support/Record.h"

namespace kerf {

struct BatchOutcome {
  struct Answer {
    Record values;
    double seconds = 0;
  };

  /// These answer the first so many errands. The rest are the caller's to run. So is one that has
  /// failed, since only on this machine is its error sure to be real.
  std::vector<Answer> answers;
  /// This says why there are fewer answers than errands.
  std::string problem;
};

/// Has the launcher run the errands, and once more whatever that leaves undone.
BatchOutcome launchBatch(llvm::ArrayRef<const Errand *> errands, Launcher &launcher);

using ErrandRunner = std::function<Expected<Record>(const Record &request)>;
/// Is the other end of `launchBatch`: answers the batch in the file `path`.
Error serveBatch(const std::string &path,
                 llvm::function_ref<Expected<ErrandRunner>(llvm::StringRef setup)> prepare);

} // namespace kerf
