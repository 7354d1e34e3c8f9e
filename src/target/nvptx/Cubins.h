#pragma once

#include "compile/TaskRunner.h"

namespace kerf {

inline bool isCudaProcessor(llvm::StringRef cpu) { return cpu.starts_with("sm_"); }

/// The newest PTX version that a function asks for, as a feature such as "+ptx87"; or empty.
std::string ptxFeatureOf(const Index &index);

/// All that the step depends on, besides the unit and the options.
Key assemblerKey(const Assembler &assembler);

/// Replaces the unit's PTX by a relocatable cubin.
Error assemble(const std::string &ptxas, const CodegenOptions &options, TaskResult &unit);

} // namespace kerf
