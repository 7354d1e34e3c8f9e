#pragma once

namespace llvm {
class Function;
} // namespace llvm

namespace kerf {

/// Returns whether an AMDGPU function may use the buffer that the runtime gives to the kernels of
/// an object with a printf table.
bool mayUsePrintfBuffer(const llvm::Function &function);

} // namespace kerf
