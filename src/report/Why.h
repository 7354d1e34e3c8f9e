#pragma once

#include "split/Splitter.h"

namespace kerf {

/// Finds a symbol by its name, or else by its demangled name, with or without the parameters.
Expected<SymbolId> findSymbol(const Index &index, llvm::StringRef name);

/// Prints, for each part that has `symbol`, a shortest chain of references to it from a root.
void explainPresence(const Index &index, const Split &split, SymbolId symbol,
                     llvm::raw_ostream &stream);

} // namespace kerf
