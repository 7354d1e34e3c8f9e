#pragma once

#include "ir/NativeProgram.h"

namespace kerf {

/// Does the work of `Program::findParameters`, for the local functions.
llvm::DenseMap<SymbolId, Parameters> compareCalls(NativeProgram &program,
                                                  const std::vector<bool> &live);

} // namespace kerf
