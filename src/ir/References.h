// Finds what the IR of one global refers to.

#pragma once

#include "index/Symbol.h"
#include "ir/Workspace.h"

namespace kerf {

/// Fills in the references of `symbol`, which are not normalized yet. If it is a function with a
/// body, `workspace` must have read that.
void scanReferences(SymbolId id, Workspace &workspace, Symbol &symbol);

} // namespace kerf
