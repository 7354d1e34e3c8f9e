#pragma once

#include "llvm/ADT/ArrayRef.h"

#include <string>
#include <vector>

namespace kerf {

struct ExpandedWords {
  std::vector<std::string> words;
  /// This says why a response file was left as it is, if one was.
  std::string problem;
};

/// Puts the words of each `@FILE` in its place. It never reads a pipe, whose contents would be lost
/// to the program that the words are for. This works before static constructors have run.
ExpandedWords expandResponseFiles(llvm::ArrayRef<std::string> words);

} // namespace kerf
