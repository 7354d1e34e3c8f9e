#pragma once

#include "index/Program.h"
#include "text/DebugNodes.h"

namespace kerf {

/// Writes the pieces of one module. Any thread may call `write`.
class PieceWriter {
public:
  PieceWriter(const TextModule &module, const Index &index);

  /// Must be called before any piece is written `forMerging`.
  void findSharedTypes() {
    if (!sharedTypes)
      sharedTypes.emplace(module);
  }
  /// Returns the piece's text, in time proportional to its size.
  Expected<std::string> write(const Layout &layout, const PieceLayout &piece,
                              const ExtractOptions &options, Renaming &renaming) const;

private:
  class Piece;

  /// An entry of named metadata, by the list and its position there. A position of `noEntry`
  /// stands for the list itself, which can have a meaning even if it is empty.
  using EntryPlace = std::pair<uint32_t, int64_t>;
  static constexpr int64_t noEntry = -1;

  const TextModule &module;
  const Index &index;
  DebugNodes debugNodes;
  std::optional<SharedTypeNodes> sharedTypes;
  /// An entry such as `!{ptr @kernel, !"maxntid", i32 64}` goes only where its first global goes.
  std::vector<EntryPlace> commonEntries;
  llvm::DenseMap<SymbolId, llvm::SmallVector<EntryPlace, 1>> entriesAbout;
  /// This has the text of each entry of each list such as `llvm.used`.
  llvm::DenseMap<SymbolId, std::vector<llvm::StringRef>> listEntries;
};

} // namespace kerf
