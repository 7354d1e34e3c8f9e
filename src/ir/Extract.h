#pragma once

#include "ir/Layout.h"
#include "ir/Program.h"
#include "kerf/Options.h"

namespace kerf {

/// Called on a worker's thread. The module's bodies and metadata are on loan from the input: they
/// must not be changed, unless a member is `editable`, and the module is gone when the call
/// returns.
using PartVisitor = llvm::function_ref<Error(size_t part, llvm::Module &)>;

/// Builds every part of `layout`, in parallel. Stops at the first error.
Error extractParts(Program &program, const Layout &layout, DebugInfo debugInfo, PartVisitor visit);

} // namespace kerf
