// A link puts things in the order that its inputs happen to have, and repeats what each of them
// says. None of that belongs in a cache's key.

#pragma once

#include "llvm/IR/Module.h"

namespace kerf {

/// Puts first the definitions that the outside can name, then the rest as those first refer to it.
/// Returns the functions and variables in that order.
std::vector<llvm::GlobalObject *>
sortByFirstUse(llvm::Module &module,
               llvm::function_ref<bool(const llvm::GlobalObject &)> isAnonymous);

void removeRepeatedEntries(llvm::NamedMDNode &list);

} // namespace kerf
