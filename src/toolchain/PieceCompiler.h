#pragma once

#include "target/Task.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// LLVM ends with this the line that it prints, past lld, for each subtarget with such a feature.
constexpr llvm::StringLiteral unknownFeatureWarning = "(ignoring feature)";

/// kerf's own LLVM takes this, as a job's passes, for `Work::RunModulePasses`.
constexpr llvm::StringLiteral modulePasses = "kerf-module-passes";

/// Answers a request, whose module is text, by running the toolchain's programs. What its back end
/// refuses is the result's `error`, and may be the user's fault. Any other failure is an `Error`.
Expected<TaskResult> compilePiece(const Toolchain &toolchain, const CodegenOptions &codegen,
                                  const TaskRequest &request);

} // namespace kerf
