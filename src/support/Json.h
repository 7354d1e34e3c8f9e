#pragma once

#include "support/Error.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Replaces bytes that are not UTF-8. A symbol's name may have any bytes, but JSON may not.
inline llvm::json::Value jsonText(llvm::StringRef bytes) {
  using llvm::json::Value;
  return llvm::json::isUTF8(bytes) ? Value(bytes.str()) : Value(llvm::json::fixUTF8(bytes));
}

/// Parses one of kerf's own files, which must be an object whose "version" is at most `newest`.
Expected<llvm::json::Object> parseVersioned(llvm::StringRef text, int newest);

} // namespace kerf
