#pragma once

#include "support/Error.h"
#include "target/Task.h"

namespace llvm {
class Module;
class TargetMachine;
class raw_pwrite_stream;
namespace legacy {
class PassManager;
} // namespace legacy
} // namespace llvm

namespace kerf {

/// Adds AMDGPU's code generator to `passes`, such that it compiles `module` against the summaries
/// in `request`, and leaves those of the module's own functions in `result`.
Error addSummarizingPasses(llvm::legacy::PassManager &passes, llvm::TargetMachine &machine,
                           llvm::Module &module, const TaskRequest &request, TaskResult &result,
                           llvm::raw_pwrite_stream &object);

} // namespace kerf
