// What each part holds, symbol by symbol. Deciding this takes no IR, and extraction decides
// nothing.

#pragma once

#include "ir/Indexer.h"

#include "llvm/ADT/DenseSet.h"

#include <compare>

namespace kerf {

enum class Form : uint8_t {
  /// The definition, with its own linkage and comdat.
  Definition,
  /// One more definition with the same linkage, outside its comdat.
  Repeat,
  /// A declaration that shows its constant's value to the code generator.
  KnownValue,
  /// A declaration that shows only the size of its variable, which alias analysis uses.
  KnownSize,
  Declaration,
  /// A local function or alias that only calls refer to. A part may declare the symbol as well, for
  /// the uses that need its one address.
  PrivateCopy,
};

struct Member {
  SymbolId symbol;
  Form form;
  /// Listed in `llvm.compiler.used`, so that the back end treats it as it treats the original.
  bool escapes = false;
  /// The part gets a body of its own, which it may change.
  bool editable = false;

  auto operator<=>(const Member &) const = default;
  bool isDefined() const {
    return form != Form::Declaration && form != Form::KnownValue && form != Form::KnownSize;
  }
};

/// The function that calls those of `PieceLayout::enteredFirst`. The back end does not emit it.
constexpr llvm::StringLiteral orderFunctionName = "kerf.order";

struct PieceLayout {
  /// Ascending.
  std::vector<Member> members;
  /// Places in `Index::listEntries`, ascending.
  std::vector<uint32_t> listEntries;
  /// Functions for the back end's walk of the call graph to enter first, in this order.
  std::vector<SymbolId> enteredFirst;
  std::string assembly;
  /// Named metadata to leave out.
  llvm::SmallVector<llvm::StringRef, 1> omittedMetadata;
  /// Has the debug info of the file-level variables that were optimized away.
  bool describesConstants = false;
};

struct Layout {
  std::vector<PieceLayout> pieces;
  /// The local symbols that become external and hidden, with their new names.
  llvm::DenseMap<SymbolId, std::string> promoted;
  /// Names for the symbols that have none in the input, if one of them is exported.
  llvm::DenseMap<SymbolId, std::string> givenNames;
  /// The `linkonce` symbols that become `weak`, so that they last until another part needs them.
  llvm::DenseSet<SymbolId> weakened;
};

} // namespace kerf
