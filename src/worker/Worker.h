#pragma once

#include "target/Task.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// All that it takes to do tasks, on this machine or on another.
struct WorkerSetup {
  CodegenOptions codegen;
  /// This is false if another program will report the back end's errors, lest they be seen twice.
  bool quotesErrors = true;
  Toolchain toolchain;
};

/// Has the toolchain's programs answer a request. Any failure gives a result with an error.
TaskResult runTask(const WorkerSetup &setup, const Record &record);

} // namespace kerf
