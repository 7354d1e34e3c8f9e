// What each piece holds, symbol by symbol. Deciding this takes no IR, and extraction decides
// nothing.

#pragma once

#include "index/Index.h"

#include "llvm/ADT/DenseSet.h"

#include <compare>

namespace kerf {

/// The form in which a piece has a symbol.
enum class Form : uint8_t {
  /// The piece has the definition, with its own linkage and comdat.
  Definition,
  /// The piece has one more definition with the same linkage, outside the comdat.
  Repeat,
  /// The piece declares a constant, and shows its value.
  KnownValue,
  /// The piece declares a variable, and shows only its size, which alias analysis uses.
  KnownSize,
  Declaration,
  /// The piece has a local copy of a function or alias, which only calls refer to. It may declare
  /// the symbol as well, for the uses that need its one address.
  PrivateCopy,
};

struct Member {
  SymbolId symbol;
  Form form;
  /// It is listed in `llvm.compiler.used`, so that LLVM treats it as it treats the original.
  bool escapes = false;
  /// The piece gets a body of its own, which may be changed.
  bool editable = false;
  /// It is taken out of its comdat, among whose copies a link has already chosen.
  bool leavesComdat = false;
  /// For the sake of a stable key, it may lose the number at the end of its name.
  bool renamable = false;
  /// For the sake of a stable key, it may move to where the piece first refers to it.
  bool movable = false;

  auto operator<=>(const Member &) const = default;
  bool isDefined() const {
    return form == Form::Definition || form == Form::Repeat || form == Form::PrivateCopy;
  }
};

/// What calls the functions of `PieceLayout::enteredFirst` has a name that starts with this.
constexpr llvm::StringLiteral orderFunctionName = "kerf.order";

/// A local symbol of which several pieces have copies, and of which the linked IR is to have one,
/// is promoted to a name with this start. AMDGPU's optimizer never makes a sanitizer's function
/// local.
constexpr llvm::StringLiteral linkedCopyPrefix = "__sanitizer_kerf.";

/// An object as a whole says these things, so only one piece of a merged object has them.
constexpr llvm::StringLiteral objectMetadata[] = {"llvm.ident", "llvm.commandline",
                                                  "llvm.linker.options", "llvm.dependent-libraries",
                                                  "llvm.embedded.objects"};

constexpr llvm::StringLiteral printfTableName = "llvm.printf.fmts";

struct PieceLayout {
  /// The members are ascending.
  std::vector<Member> members;
  /// These are places in `Index::listEntries`, ascending.
  std::vector<uint32_t> listEntries;
  /// These functions come first in the piece, in this order.
  std::vector<SymbolId> functionOrder;
  /// The back end's walk of the call graph is made to enter these functions first, in this order.
  std::vector<SymbolId> enteredFirst;
  /// Other pieces call these local functions too. The inliner must not take the one call that it
  /// sees of such a function for the last, which it would inline at any size.
  std::vector<SymbolId> calledElsewhere;
  std::string assembly;
  /// The piece lacks this named metadata.
  llvm::SmallVector<llvm::StringRef, 1> omittedMetadata;
  /// Its kernels need to know that the module has a printf table, but not what is in it.
  bool emptiesPrintfTable = false;
  /// It has the debug info of the file-level variables that were optimized away. If the pieces make
  /// up one object, it also has the compile units' enumerations, retained types and imports.
  bool describesConstants = false;
  /// No piece defines these variables, so this one has their debug info.
  std::vector<SymbolId> droppedVariables;
  /// It has all that the compile units list, whatever the other pieces keep.
  bool hasAllDebugInfo = false;
  /// Its debug info only declares a class that none of its variables has or leads to.
  bool definesOnlyVariablesTypes = false;
};

struct Layout {
  std::vector<PieceLayout> pieces;
  /// These local symbols become external and hidden, under these names.
  llvm::DenseMap<SymbolId, std::string> promoted;
  /// Merging makes these promoted symbols local again. This maps their names to those in an object.
  llvm::StringMap<std::string> localNames;
  /// Symbols that have no name in the input get these, if one of them is exported.
  llvm::DenseMap<SymbolId, std::string> givenNames;
  /// These `linkonce` symbols become `weak`, so that they last until another part needs them.
  llvm::DenseSet<SymbolId> weakened;
  /// Each piece is sorted, so that its `Member::movable` symbols follow the others.
  bool sortsByFirstUse = false;
  /// A `Form::Repeat` keeps its comdat, and is `linkonce_odr` if it is promoted, so that a linker
  /// keeps one of the copies.
  bool linksRepeats = false;

  /// Returns the name that the symbol has in the pieces, unless one renumbers it.
  llvm::StringRef nameOf(const Index &index, SymbolId symbol) const;
  /// Promotes a local symbol to `name`, until the pieces' objects are merged.
  void promoteUntilMerged(const Index &index, SymbolId symbol, std::string name);
};

} // namespace kerf
