#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace kerf {

/// Whether `word` is in `words`, a list with single spaces.
inline bool hasWord(llvm::StringRef words, llvm::StringRef word) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

} // namespace kerf
