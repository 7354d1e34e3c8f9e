#pragma once

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

/// A program to run, such as one that a compiler's driver would.
struct Job {
  std::vector<std::string> words;
  /// The program gets these variables, as NAME=VALUE, in place of any of the same names.
  std::vector<std::string> variables;

  bool has(llvm::StringRef word) const { return llvm::is_contained(words, word); }
  /// Returns the place of the word after the last `flag`, or 0.
  size_t placeOfValue(llvm::StringRef flag) const;
  /// Returns that word, or an empty string.
  llvm::StringRef valueOf(llvm::StringRef flag) const;
  /// Returns what follows `start` in the last word that has it, or an empty string.
  llvm::StringRef suffixOf(llvm::StringRef start) const;
  llvm::StringRef output() const;
  /// The job must have an output.
  void setOutput(llvm::StringRef path);
  /// Returns the file name of the program.
  llvm::StringRef name() const;
  bool isLinker() const;

  bool isClang() const { return words.size() > 1 && words[1] == "-cc1"; }
  /// The job compiles a source for a GPU that kerf serves.
  bool isForDevice() const;
};

} // namespace kerf
