// These functions spell the names of symbols for people to read.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Demangles `name`. A name that cannot be demangled is returned as it is.
std::string readableName(llvm::StringRef name);

/// Returns a function's qualified name, without its return type, template arguments and parameters.
std::string bareName(llvm::StringRef name);

/// Returns a readable name that fits in a line: it has no return type, and its parameters and
/// template arguments are cut if they are long. Control characters are escaped for a terminal.
std::string shortName(llvm::StringRef name);

constexpr size_t mostNamed = 3;
/// Names the first few of `total`, as in "a, b, c and 3 more".
std::string listSome(llvm::ArrayRef<std::string> names, size_t total);

/// Returns "NAME (READABLE NAME)", or the name alone if the two are equal. Control characters are
/// escaped for a terminal.
std::string withReadableName(llvm::StringRef name);

/// Returns whether `wanted` is the readable or the bare form of `name`.
inline bool isCalled(llvm::StringRef name, llvm::StringRef wanted) {
  return readableName(name) == wanted || bareName(name) == wanted;
}

} // namespace kerf
