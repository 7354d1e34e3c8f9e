#pragma once

#include "target/Task.h"
#include "text/TextModule.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// Carries across the calls that leave or enter a piece what the optimizer would have carried in
/// the whole module. Returns the piece's new text.
std::string withBorder(const TextModule &piece, const TaskRequest &request);

/// Returns the job that optimizes that text, whose scaffolding has made it `whole`.
BackEndJob jobWithBorder(const TextModule &whole, const TaskRequest &request,
                         const CodegenOptions &codegen);

/// Returns whether the job must print the optimized piece, for `readBorder`.
bool needsOptimizedText(const TaskRequest &request);
/// Adds to `result` what other pieces must learn from the `optimized` text, which may be empty.
Error readBorder(llvm::StringRef optimized, const TaskRequest &request, TaskResult &result);

} // namespace kerf
