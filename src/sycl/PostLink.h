#pragma once

#include "support/OutputFiles.h"
#include "sycl/Options.h"

#include "ir/NativeProgram.h"

namespace kerf::sycl {

/// Reads a linked SYCL device module, and makes the rewrites that need all of it.
Expected<std::unique_ptr<NativeProgram>>
loadProgram(llvm::MemoryBufferRef input, const Options &options, const Journal &journal);

/// Turns the program into images, their side files and their tables. The caller commits `output`.
Error postLink(NativeProgram &program, const Options &options, OutputFiles &output);

} // namespace kerf::sycl
