// A callee finds dynamic LDS in a table, by the id that its kernel passes to it. LLVM 19 decides
// that no function needs that id before it has made the table, and corrects itself only for the
// functions that some kernel with a table of static LDS reaches (llvm/llvm-project pull 107092).
// So code that is right in the whole module can be wrong in a piece that lacks that kernel.

#pragma once

#include "support/Error.h"

#include <string>

namespace kerf {

/// Returns whether a callee in the object looks up dynamic LDS.
inline bool looksUpDynamicLds(llvm::StringRef object) {
  return object.contains("llvm.amdgcn.dynlds.offset.table");
}

/// Returns the text of an optimized module, in which no function that needs its kernel's id, or
/// must hand it on, says that it does without.
Expected<std::string> withKernelIds(llvm::StringRef optimized);

} // namespace kerf
