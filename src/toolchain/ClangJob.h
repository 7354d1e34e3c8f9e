#pragma once

#include "target/Task.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// Has the toolchain's `job` do for one piece what it would have done for its whole source. What
/// clang refuses is the result's `error`.
Expected<TaskResult> compileAsJob(const Toolchain &toolchain, const TaskRequest &request);

/// Links pieces of bitcode, and returns the text of the whole.
Expected<std::string> linkAsJob(const Toolchain &toolchain, llvm::ArrayRef<llvm::StringRef> pieces);
/// Returns the bitcode that the job would have written of an optimized module.
Expected<std::string> assembleAsJob(const Toolchain &toolchain, llvm::StringRef text);

} // namespace kerf
