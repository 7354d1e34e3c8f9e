// Units that go to another machine together, as two files: one that asks, and one that answers.

#pragma once

#include "compile/Options.h"
#include "worker/Messages.h"

namespace kerf {

struct Batch {
  CodegenOptions codegen;
  /// For NVPTX: its path, and the digest of its `assemblerKey`.
  std::string ptxas, ptxasIdentity;
  std::vector<Record> requests;
};

struct Answer {
  TaskResult result;
  double seconds = 0;
};

/// Has the launcher run a worker on `batch`, and once more on whatever that leaves undone. Returns
/// the answers to the first so many requests. The rest are the caller's to compile, and `reason`
/// says why; so is one that the back end refuses, since only here is its error sure to be real.
std::vector<Answer> launchBatch(Batch batch, const CompileOptions &options, unsigned lane,
                                std::string &reason);

/// The other end: answers the batch in the file `path`.
Error serveBatch(const std::string &path, std::vector<std::string> workerCommand);

} // namespace kerf
