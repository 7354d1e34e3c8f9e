#pragma once

#include "target/Task.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace kerf {

/// Runs the passes that lld runs at `--lto-O<level>`, or those of them that the request's work asks
/// for. Returns the attributes of its shared callees. Only a worker may call this, since the passes
/// read LLVM's options.
std::vector<Summary> optimize(llvm::Module &module, const TaskRequest &request,
                              llvm::TargetMachine *machine, unsigned level);

} // namespace kerf
