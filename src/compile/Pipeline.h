#pragma once

#include "compile/Options.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// The code generator does not know one of `CodegenOptions::llvmOptions`.
struct UnknownOptionError : llvm::ErrorInfo<UnknownOptionError> {
  explicit UnknownOptionError(std::string problem) : problem(std::move(problem)) {}

  void log(llvm::raw_ostream &stream) const override { stream << problem; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  inline static char ID;
  std::string problem;
};

/// Puts the input's name before `error`, unless the options are at fault.
Error blameInput(llvm::MemoryBufferRef input, Error error);

/// Turns an optimized AMDGPU module into the one relocatable object that llc would make of it,
/// less its comdat groups. Adds its phases and units to `timeline`. Disables `cache` if the result
/// depends on files that no key covers.
Expected<std::string> compileAMDGPU(llvm::MemoryBufferRef input, const CompileOptions &options,
                                    Cache &cache, Timeline &timeline);

/// The same for an NVPTX module. Gives relocatable cubins, for nvlink.
Expected<std::vector<std::string>> compileNVPTX(llvm::MemoryBufferRef input,
                                                const std::string &ptxas,
                                                const CompileOptions &options, Cache &cache,
                                                Timeline &timeline);

} // namespace kerf
