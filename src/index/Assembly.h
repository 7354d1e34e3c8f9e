#pragma once

namespace kerf {

struct Index;

/// Adds to `index` the references that module-level and inline assembly make by name.
void addAssemblyReferences(Index &index);

/// Returns whether assembly may reach from one function into another. The assembler would fix that
/// distance, and leave no relocation.
bool assemblyMaySpanFunctions(const Index &index);

} // namespace kerf
