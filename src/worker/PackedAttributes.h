// Carries a function's attributes from one task to another, as bytes.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace llvm {
class Function;
} // namespace llvm

namespace kerf {

/// Leaves out the attributes that have a type, which a declaration has already, and those that a
/// function inherits from its kernels, on which no caller depends.
std::string packAttributes(const llvm::Function &function);

/// Replaces all the attributes of the function but those that have a type.
void setAttributes(llvm::Function &function, llvm::StringRef packed);

} // namespace kerf
