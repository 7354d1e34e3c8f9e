// LLVM makes names unique with a counter, as in `.str.12`, so an edit elsewhere renames things.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace kerf {

llvm::StringRef withoutNumber(llvm::StringRef name);

/// Numbers `globals` afresh, so that their names depend only on their own module.
void renumber(llvm::ArrayRef<llvm::GlobalValue *> globals,
              llvm::function_ref<llvm::StringRef(llvm::StringRef)> stemOf = withoutNumber);

/// Assembly names symbols out of LLVM's sight, so nothing beside it may be renamed.
bool hasAssembly(const llvm::Module &module);

} // namespace kerf
