#pragma once

#include "index/Constraints.h"

namespace kerf {

/// Messages call a piece that has no function by this name.
constexpr llvm::StringRef variablesName = "(variables)";

/// What units and groups have in common.
struct TiedPiece {
  /// The piece alone defines these.
  std::vector<SymbolId> symbols;
  /// These are why the symbols are together. `assemblyOf` stands for all that is module-wide.
  std::vector<Tie> ties;
  uint64_t functions = 0, instructions = 0;
  /// The piece has what the module has only once: its assembly, its lists and its printf table.
  bool isMain = false;

  /// Even an empty function costs the back end about as much as 50 instructions.
  uint64_t weight() const { return instructions + 50 * functions; }

  void add(const Index &index, SymbolId symbol) {
    symbols.push_back(symbol);
    functions += index[symbol].hasBody();
    instructions += index[symbol].instructions;
  }
};

/// A tie in words, which outlast the index.
struct NamedTie {
  std::string first, second, reason;
};

/// Ties call all that is module-wide by this name.
constexpr llvm::StringLiteral moduleName = "(the module)";

inline std::vector<NamedTie> nameTies(const Index &index, const TiedPiece &piece) {
  auto nameOf = [&](SymbolId id) {
    return isModuleWide(index, id) ? moduleName.str() : index[id].name;
  };
  std::vector<NamedTie> named;
  for (Tie tie : piece.ties)
    named.push_back({nameOf(tie.first), nameOf(tie.second), describe(tie.reason).str()});
  return named;
}

} // namespace kerf
