#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/StringSaver.h"

#include <string>
#include <vector>

namespace kerf {

/// Returns whether `word` is in `words`, a list that is separated by single spaces.
inline bool hasWord(llvm::StringRef words, llvm::StringRef word) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

inline std::string replaced(llvm::StringRef text, llvm::StringRef old, llvm::StringRef by) {
  return llvm::join(llvm::split(text, old), by);
}

/// Splits `text` at spaces, except those in quotes or after a backslash. It expands nothing.
inline std::vector<std::string> splitWords(llvm::StringRef text) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char *> words;
  llvm::cl::TokenizeGNUCommandLine(text, saver, words);
  return {words.begin(), words.end()};
}

} // namespace kerf
