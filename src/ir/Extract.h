#pragma once

#include "ir/NativeProgram.h"
#include "ir/PieceExtractor.h"

namespace kerf {

/// It is called from several threads at once. The piece's bodies and metadata are on loan from the
/// input: they must not be changed, unless a member is `editable`, and the piece is gone when the
/// call returns.
using ModuleVisitor = llvm::function_ref<Error(size_t number, PieceExtractor &piece)>;

/// Builds every piece of `layout`, in parallel, and stops at the first error.
Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit);

} // namespace kerf
