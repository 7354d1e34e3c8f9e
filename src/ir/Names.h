// LLVM makes names unique with a counter, as in `.str.12` (ValueSymbolTable::makeUniqueName). So an
// edit in one place can rename symbols in another.

#pragma once

#include "index/Symbol.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace kerf {

/// Numbers `globals` afresh, so that their names depend only on their own module.
void renumber(llvm::ArrayRef<llvm::GlobalValue *> globals,
              llvm::function_ref<llvm::StringRef(llvm::StringRef)> stemOf);

/// Returns whether the module has any assembly. Assembly can name a symbol without LLVM seeing it,
/// so no symbol of such a module may be renamed.
bool hasAssembly(const llvm::Module &module);

} // namespace kerf
