// A batch is some tasks that go to another machine together, as two files: one that asks, and one
// that answers.

#pragma once

#include "jobs/Launcher.h"
#include "worker/Worker.h"

namespace kerf {

struct Batch {
  CodegenOptions codegen;
  /// This is the digest of the toolchain's key.
  std::string toolsIdentity;
  Toolchain toolchain;
  std::vector<Record> requests;
};

struct Answer {
  TaskResult result;
  double seconds = 0;
};

struct BatchOutcome {
  /// These answer the first so many requests. The rest are the caller's to run. So is a task that
  /// the back end refuses, since only on this machine is its error sure to be real.
  std::vector<Answer> answers;
  /// This says why there are fewer answers than requests.
  std::string problem;
};

/// Has the launcher run `workerCommand` on `batch`, and once more on whatever that leaves undone.
BatchOutcome launchBatch(Batch batch, Launcher &launcher, llvm::ArrayRef<std::string> workerCommand,
                         unsigned lane);

/// Is the other end of `launchBatch`: answers the batch in the file `path`. `workerCommand`
/// starts the own toolchain on this machine.
Error serveBatch(const std::string &path, std::vector<std::string> workerCommand);

} // namespace kerf
