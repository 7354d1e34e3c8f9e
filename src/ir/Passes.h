#pragma once

#include "support/Error.h"

namespace llvm {
class Module;

} // namespace llvm

namespace kerf {

/// Calls `run`, and returns the first error that LLVM diagnoses in `module` meanwhile.
Error reportingErrors(llvm::Module &module, llvm::function_ref<Error()> run);

/// Runs a pipeline written as for `opt -passes`, without a target.
Error runPasses(llvm::Module &module, llvm::StringRef pipeline);

} // namespace kerf
