// The assembler's symbols in which the back end keeps resource figures, as LLVM's `MCResourceInfo`
// names them.

#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Each of these follows a function's name. The first of them match `maximumNames`.
constexpr llvm::StringLiteral figureNames[] = {
    ".num_vgpr",         ".num_agpr",         ".numbered_sgpr",     ".num_named_barrier",
    ".private_seg_size", ".uses_vcc",         ".uses_flat_scratch", ".has_dyn_sized_stack",
    ".has_recursion",    ".has_indirect_call"};
constexpr llvm::StringLiteral frameFigure = figureNames[4], dynamicStackFigure = figureNames[7],
                              indirectCallFigure = figureNames[9];
constexpr llvm::StringLiteral maximumNames[] = {"amdgpu.max_num_vgpr", "amdgpu.max_num_agpr",
                                                "amdgpu.max_num_sgpr",
                                                "amdgpu.max_num_named_barrier"};
/// This is the place of the named barriers in both lists.
constexpr size_t namedBarriers = 3;

inline bool namesResourceSymbol(llvm::StringRef text) {
  return llvm::any_of(llvm::concat<const llvm::StringLiteral>(figureNames, maximumNames),
                      [&](llvm::StringRef name) { return text.contains(name); });
}

} // namespace kerf
