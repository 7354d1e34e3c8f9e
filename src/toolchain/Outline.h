// An outline has a few hashes of each symbol of a piece, by which an explanation tells what an edit
// has changed. No key depends on it.

#pragma once

#include "text/TextModule.h"

namespace kerf {

struct Traits {
  /// This is the `hashOfName`.
  uint64_t name = 0;
  uint32_t instructions = 0, attributes = 0, debugInfo = 0, constants = 0;

  bool operator==(const Traits &) const = default;
};

struct OutlinedSymbol {
  /// This is its place in `TextModule::globals`.
  uint32_t place;
  Traits traits;
  /// A root is a kernel, or a function that no other of the piece uses.
  bool isRoot = false;
};

struct Outline {
  std::vector<Traits> symbols;
  /// These are the names of the roots.
  std::vector<std::string> roots;

  static Outline of(const TextModule &piece);
  std::string toBytes() const;
  static Outline fromBytes(llvm::StringRef bytes);
};

/// Returns the piece's definitions. A literal counts as a part of each function that uses it.
std::vector<OutlinedSymbol> outlineSymbols(const TextModule &piece);

/// Returns a name without the numbers and the ids that a compiler or a linker has added.
llvm::StringRef stemOf(llvm::StringRef name);
uint64_t hashOfName(llvm::StringRef name);
/// Returns whether the compiler has made the variable, as for a string.
bool isLiteral(const TextGlobal &global);
inline bool isKernel(const TextGlobal &global) { return global.convention.contains("_kernel"); }
/// Returns whether the global is the program's own, and no list or function of kerf's.
inline bool isUsersOwn(const TextGlobal &global) {
  return global.isDefinition && global.linkage != Linkage::Appending &&
         !global.name.starts_with("kerf.");
}

} // namespace kerf
