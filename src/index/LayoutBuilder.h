#pragma once

#include "index/Layout.h"

#include <functional>

namespace kerf {

/// A policy tells the builder through these what the piece in hand gets. An empty one has the
/// default that its comment gives.
struct LayoutRules {
  /// Returns the form of a symbol that the piece refers to.
  std::function<Form(SymbolId)> formOf;
  /// Returns the form of a symbol that the piece calls. The default is `formOf`.
  std::function<Form(SymbolId)> formOfCallee;
  /// Returns whether a symbol that only metadata names is added. By default it is.
  std::function<bool(SymbolId)> addsMention;
  /// Returns whether a member brings its entries in lists of that kind. By default a definition
  /// brings those that keep it alive.
  std::function<bool(Member, ListKind)> bringsEntries;
  /// Returns whether the piece may declare a symbol only to show the value of a table that points
  /// to it. By default the piece is shown nothing of the variables that it declares.
  std::function<bool(SymbolId)> mayDeclare;
  /// A piece that calls an alias also gets the function that the alias stands for.
  bool addsAliasTargets = false;
};

/// Completes one piece after another, each in time proportional to its own size.
class LayoutBuilder {
public:
  LayoutBuilder(const Index &index, LayoutRules rules)
      : index(index), rules(std::move(rules)), addedTo(index.symbols.size()),
        copiedTo(index.symbols.size()) {}

  /// Adds to `start` all that its members and list entries refer to. With `hasModuleAssembly` it
  /// gets the module's assembly, and otherwise the macros that its inline assembly may need.
  PieceLayout complete(PieceLayout start, bool hasModuleAssembly);

private:
  void add(Member member);
  void addAddress(SymbolId symbol) { add({symbol, rules.formOf(symbol)}); }
  void addCallee(SymbolId callee);
  void addEntry(uint32_t entry);
  void addReferences(Member member);

  const Index &index;
  LayoutRules rules;
  PieceLayout piece;
  /// Pieces are counted from 1, and these hold for each symbol the last piece that got it.
  uint32_t current = 0;
  std::vector<uint32_t> addedTo, copiedTo;
};

/// Returns the places in `Index::listEntries` of the entries that `wanted` accepts.
std::vector<uint32_t> findListEntries(const Index &index,
                                      llvm::function_ref<bool(const ListEntry &)> wanted);

} // namespace kerf
