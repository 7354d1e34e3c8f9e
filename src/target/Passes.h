#pragma once

#include "support/Error.h"

namespace llvm {
class Module;
class TargetMachine;
} // namespace llvm

namespace kerf {

/// Runs a pipeline written as for `opt -passes`. `machine` may be null. What the passes diagnose as
/// an error is returned.
Error runPasses(llvm::Module &module, llvm::StringRef pipeline, llvm::TargetMachine *machine);

} // namespace kerf
