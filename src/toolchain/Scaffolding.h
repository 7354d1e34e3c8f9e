// lld can be told things about a piece only by what the piece defines. So a piece is given
// definitions that are no part of the program, in sections that are then taken out of its object.

#pragma once

#include "text/Edits.h"
#include "text/TextModule.h"

#include "llvm/ADT/StringSet.h"

namespace kerf {

/// The name of each such section ends with the first of these.
constexpr llvm::StringLiteral scaffoldingSuffix = ".kerf.scaffolding",
                              codeScaffolding = ".text.kerf.scaffolding";

/// Takes the scaffolding out of a relocatable object. What was defined there becomes undefined, and
/// the local symbols in `exported` become hidden ones. The result is fit only for kerf's merger,
/// since its local symbols need not come first.
Error removeScaffolding(std::string &object, const llvm::StringSet<> &exported);

/// Collects changes to a piece's text.
class Scaffolding {
public:
  explicit Scaffolding(const TextModule &piece);

  /// `edited` is a copy of one of the piece's globals.
  void replace(const TextGlobal &edited);
  void append(llvm::StringRef entities) { appended += entities; }
  /// Defines the variables that the piece only shows. lld's optimizer ends by dropping what is
  /// `available_externally`, but the back end has to see their sizes and values too.
  void defineShownVariables();

  /// Makes a definition local in the text alone. `remove` makes it a hidden symbol of the object.
  void makeLocalMeanwhile(TextGlobal global);
  /// Has `remove` do the same for a definition that a pass will make local.
  void expectLocal(llvm::StringRef name) { madeLocal.insert(name); }

  /// Returns the piece's text with all the changes.
  std::string finish(bool isForLld = true);
  /// Takes the scaffolding out of the object that lld has made of that text.
  Error remove(std::string &object) const { return removeScaffolding(object, madeLocal); }

private:
  std::string writeOrder() const;

  const TextModule &piece;
  std::vector<Edit> replacements;
  std::string appended;
  llvm::StringSet<> madeLocal;
};

/// Takes the scaffolding out of the text of an optimized piece.
Expected<std::string> withoutScaffolding(llvm::StringRef text);

} // namespace kerf
