#pragma once

#include "compile/Options.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// Gives the path of a real tool, by name.
using ToolFinder = llvm::function_ref<Expected<std::string>(llvm::StringRef name)>;

/// Turns an AMDGPU or NVPTX module into a linked code object. Warnings are not reported
/// but returned, as `err`.
Expected<ToolResult> compileAndLink(llvm::MemoryBufferRef given, const CompileOptions &options,
                                    ToolFinder findTool, Cache &cache, Timeline &timeline);

} // namespace kerf
