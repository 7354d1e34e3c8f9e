#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Returns whether a type's name in debug info is enough to find it by, and outlasts an edit. clang
/// spells a template's argument that has no name by its place in the source.
inline bool isLastingTypeName(llvm::StringRef name) {
  return !name.empty() && !name.contains("(lambda at ") && !name.contains("(unnamed ");
}

} // namespace kerf
