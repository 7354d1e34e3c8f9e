// These functions spell the names of symbols for people to read.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Demangles `name`. A name that cannot be demangled is returned as it is.
std::string readableName(llvm::StringRef name);

/// Returns a function's qualified name, without its return type, template arguments and parameters.
std::string bareName(llvm::StringRef name);

/// Returns "NAME (READABLE NAME)", or the name alone if the two are equal. Control characters are
/// escaped for a terminal.
std::string withReadableName(llvm::StringRef name);

/// Returns whether `wanted` is the readable or the bare form of `name`.
inline bool isCalled(llvm::StringRef name, llvm::StringRef wanted) {
  return readableName(name) == wanted || bareName(name) == wanted;
}

} // namespace kerf
