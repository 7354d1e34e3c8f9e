// Who refers to whom, by number. Everything that decides how a module is cut reads this, and no IR.

#pragma once

#include "index/Symbol.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/TargetParser/Triple.h"

#include <optional>
#include <vector>

namespace kerf {

/// Since July 2026 LLVM calls AMD's architecture `amdgpu`, with the processor's family after it.
/// Planning needs only to know the target, so this reads such a triple as `amdgcn`.
llvm::Triple readTriple(llvm::StringRef text);

/// Returns the kind of list that an `appending` variable of this name is.
ListKind listKindOf(llvm::StringRef name);

struct ListEntry {
  SymbolId list;
  uint32_t position;
  ListKind kind;
  /// The subject is what the entry keeps, runs or annotates. It may be `noSymbol`.
  SymbolId subject;
  /// These are all the symbols in the entry, its subject included.
  Symbols symbols;
};

struct Index {
  llvm::Triple triple;
  /// The assembler's names for private symbols start with this.
  std::string privatePrefix;
  std::string assembly;
  llvm::StringSet<> namedMetadata, moduleFlags, intrinsics;
  std::vector<Symbol> symbols;
  /// The entries are in the input's order.
  std::vector<ListEntry> listEntries;
  /// Functions with the same string attributes share a set. The first set is empty.
  std::vector<llvm::StringMap<std::string>> attributeSets{1};

  // `completeIndex` works these out.
  llvm::StringMap<SymbolId> byName;
  /// Any number of pieces may repeat these macros and constants of the module's assembly.
  std::string repeatableAssembly;
  /// The rest of the module's assembly names these symbols.
  Symbols assemblySymbols;

  const Symbol &operator[](SymbolId symbol) const { return symbols[symbol]; }
  auto ids() const { return llvm::seq<SymbolId>(symbols.size()); }
  /// Returns `noSymbol` if no symbol has the name.
  SymbolId find(llvm::StringRef name) const;
  std::optional<llvm::StringRef> attribute(SymbolId function, llvm::StringRef name) const;

  /// Follows aliases that stand for a whole function. Any other symbol is returned as it is.
  SymbolId resolve(SymbolId symbol) const;
  /// Returns the variable that the symbol is or points into, or else `noSymbol`.
  SymbolId variableBehind(SymbolId symbol) const;
  /// Returns whether the symbol calls by name something that has no body here.
  bool callsUndefined(const Symbol &caller) const;
  bool isInList(SymbolId symbol, ListKind kind) const;
};

/// Once a reader has described each symbol and list entry, this derives the rest of the index.
void completeIndex(Index &index);

} // namespace kerf
