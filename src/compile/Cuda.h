#pragma once

#include "compile/UnitCompiler.h"

namespace kerf {

inline bool isCudaProcessor(llvm::StringRef cpu) { return cpu.starts_with("sm_"); }

/// The newest PTX version that a function asks for, as a feature such as "+ptx87"; or empty.
std::string ptxFeatureOf(const Index &index);

Assembler ptxAssembler(const std::string &ptxas, const CodegenOptions &options);

} // namespace kerf
