#pragma once

#include "target/BackEnd.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// All that it takes to do tasks, on this machine or on another.
struct WorkerSetup {
  CodegenOptions codegen;
  const BackEnd &backEnd;
  /// This is false if another program will report the back end's errors, lest they be seen twice.
  bool quotesErrors = true;
  Toolchain toolchain;

  /// Returns all that a result depends on, besides the request, the options and kerf itself.
  Key toolsKey() const { return toolchain.isOwn() ? backEnd.assemblerKey() : toolchain.key(); }
};

/// Has the toolchain's programs answer a request. Any failure gives a result with an error.
TaskResult runTask(const WorkerSetup &setup, const Record &request);

} // namespace kerf
