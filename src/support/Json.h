#pragma once

#include "llvm/Support/JSON.h"

namespace kerf {

/// A symbol's name may be any bytes, and JSON takes only UTF-8.
inline llvm::json::Value jsonText(llvm::StringRef bytes) {
  using llvm::json::Value;
  return llvm::json::isUTF8(bytes) ? Value(bytes) : Value(llvm::json::fixUTF8(bytes));
}

} // namespace kerf
