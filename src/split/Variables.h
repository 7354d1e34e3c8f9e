#pragma once

#include "index/Layout.h"

namespace kerf {

/// Whether the symbol is a variable whose value can change and outlasts a launch.
bool holdsState(const Symbol &symbol);

/// Warns of each such variable that several parts define, since a write to one is lost on the rest.
void warnOfRepeatedState(const Index &index, const Layout &layout, llvm::StringRef input,
                         const WarningHandler &warnings);

} // namespace kerf
