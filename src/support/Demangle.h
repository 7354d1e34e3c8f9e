// Symbols' names, for people.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Demangled if it can be. Any other name stays as it is.
std::string readableName(llvm::StringRef name);

/// A function's qualified name, without its return type, template arguments and parameters.
std::string bareName(llvm::StringRef name);

/// "NAME (READABLE NAME)", or the name alone, with control characters escaped for a terminal.
std::string withReadableName(llvm::StringRef name);

/// Returns whether `wanted` is the readable or the bare form of `name`.
inline bool isCalled(llvm::StringRef name, llvm::StringRef wanted) {
  return readableName(name) == wanted || bareName(name) == wanted;
}

} // namespace kerf
