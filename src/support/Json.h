#pragma once

#include "support/Error.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// A symbol's name may be any bytes, and JSON takes only UTF-8.
inline llvm::json::Value jsonText(llvm::StringRef bytes) {
  using llvm::json::Value;
  return llvm::json::isUTF8(bytes) ? Value(bytes.str()) : Value(llvm::json::fixUTF8(bytes));
}

/// One of kerf's own files: an object whose "version" is at most `newest`.
Expected<llvm::json::Object> parseVersioned(llvm::StringRef text, int newest);

} // namespace kerf
