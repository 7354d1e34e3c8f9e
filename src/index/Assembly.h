#pragma once

#include "ir/Indexer.h"

namespace kerf {

/// Adds to `index` the references that module-level and inline assembly make by name.
void addAssemblyReferences(Index &index, Workspace &workspace);

} // namespace kerf
