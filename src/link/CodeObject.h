#pragma once

#include "compile/Options.h"
#include "compile/Services.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// Returns the path of a real tool, by name.
using ToolFinder = llvm::function_ref<Expected<std::string>(llvm::StringRef name)>;

/// Turns an AMDGPU or NVPTX module into a linked code object. Warnings are not reported but
/// returned, as `err`.
Expected<ToolResult> compileAndLink(llvm::MemoryBufferRef given, CompileOptions options,
                                    ToolFinder findTool, Services &services);

} // namespace kerf
