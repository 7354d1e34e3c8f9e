// A reader for the PTX that LLVM prints. It finds the entities and the names in them, and knows no
// instruction.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>
#include <string>
#include <vector>

namespace kerf {

/// An entity is something at the top level. All its strings point into the module's text.
struct PtxEntity {
  enum class Kind : uint8_t { Header, File, Section, Variable, Function };
  Kind kind = Kind::Variable;
  llvm::StringRef text;
  /// This is a directive such as `.visible`. A local symbol has none.
  llvm::StringRef linkage;
  llvm::StringRef name;
  /// This is the number after a variable's `.align`.
  llvm::StringRef alignment;
  bool isDefinition = false;
  /// A function's prototype is its text up to the end of its parameters.
  llvm::StringRef prototype;
  bool neverReturns = false;
  /// These are all the words that may name a symbol, its own name among them.
  std::vector<llvm::StringRef> words;
  /// These are the numbers of source files, in `.file` or in each `.loc`.
  std::vector<llvm::StringRef> fileNumbers;
};

/// Returns the words, strings and signs of `text`, without its comments.
std::vector<llvm::StringRef> tokenizePtx(llvm::StringRef text);

/// Text that is cut short gives an entity that is too, which ptxas then refuses.
std::vector<PtxEntity> readPtx(llvm::StringRef text);

/// Returns the name that the back end gives a local symbol.
std::string validPtxName(llvm::StringRef name);

} // namespace kerf
