// A linked module has its symbols in the order of the link's inputs, and repeats the metadata
// entries that each input brings. These functions remove both effects, which do not belong in a
// cache key.

#pragma once

#include "llvm/IR/Module.h"

namespace kerf {

/// Sorts the module's functions and variables, and returns them in the new order. Definitions that
/// are not anonymous come first, and the rest follow in the order in which they are first used.
std::vector<llvm::GlobalObject *>
sortByFirstUse(llvm::Module &module,
               llvm::function_ref<bool(const llvm::GlobalObject &)> isAnonymous);

void removeRepeatedEntries(llvm::NamedMDNode &list);

} // namespace kerf
