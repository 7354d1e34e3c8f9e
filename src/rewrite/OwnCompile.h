#pragma once

#include "compile/Options.h"
#include "rewrite/Surroundings.h"
#include "steps/Step.h"

#include "llvm/Support/MemoryBuffer.h"

namespace kerf {

struct OwnCompileRequest {
  std::unique_ptr<llvm::MemoryBuffer> input;
  /// The toolchain is kerf's own, and the module gives the triple.
  CompileOptions options;
  /// The link-time optimizer is to run first.
  bool optimizes = false;
  /// This is the path of the target's linker.
  std::string linker;
};

/// Returns the step of `kerf compile`, whose value is the linked code object of an AMDGPU or NVPTX
/// module.
Step compileWithOwnLlvm(OwnCompileRequest request, const Surroundings &surroundings);

} // namespace kerf
