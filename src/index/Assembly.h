#pragma once

namespace kerf {

struct Index;

/// Adds to `index` the references that module-level and inline assembly make by name.
void addAssemblyReferences(Index &index);

} // namespace kerf
