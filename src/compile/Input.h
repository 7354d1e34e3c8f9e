#pragma once

#include "compile/Options.h"
#include "ir/NativeProgram.h"

namespace kerf {

/// Reads a module that is to be compiled, and adds to `options.codegen` what the module decides.
/// Disables `cache` if the code depends on files that no key covers.
Expected<std::unique_ptr<NativeProgram>> readProgram(llvm::MemoryBufferRef input,
                                                     CompileOptions &options, Cache &cache);

} // namespace kerf
