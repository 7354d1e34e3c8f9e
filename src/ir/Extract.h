#pragma once

#include "index/Layout.h"
#include "ir/NativeProgram.h"
#include "kerf/Options.h"

namespace kerf {

/// Called on a thread's thread. The module's bodies and metadata are on loan from the input: they
/// must not be changed, unless a member is `editable`, and the module is gone when the call
/// returns.
using ModuleVisitor = llvm::function_ref<Error(size_t part, llvm::Module &)>;

/// Builds every part of `layout`, in parallel. Stops at the first error.
Error extractPieces(NativeProgram &program, const Layout &layout, DebugInfo debugInfo,
                    ModuleVisitor visit);

} // namespace kerf
