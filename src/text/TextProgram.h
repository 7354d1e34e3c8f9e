#pragma once

#include "index/Program.h"
#include "text/PieceWriter.h"
#include "text/TextIndexer.h"

namespace kerf {

/// A module of any LLVM, held as the text that its own printer makes of it.
class TextProgram final : public Program {
public:
  /// Turns a piece's text into bitcode. Any thread may call it.
  using Assembler = std::function<Expected<std::string>(llvm::StringRef text)>;

  /// Without an `assembler` all pieces are text. So are those that are cache keys.
  static Expected<std::unique_ptr<TextProgram>> read(llvm::StringRef name, std::string text,
                                                     unsigned threads, Assembler assembler = {},
                                                     TextIndexOptions options = {});

  llvm::StringRef name() const override { return inputName; }
  llvm::StringRef bytes() const override { return text; }
  const Index &index() const override { return symbolIndex; }
  llvm::DenseMap<SymbolId, Parameters> findParameters(const std::vector<bool> &live) override;
  Error extract(const Layout &layout, const ExtractOptions &options, PieceVisitor visit) override;

private:
  TextProgram(llvm::StringRef name, std::string text, unsigned threads, Assembler assembler)
      : inputName(name), text(std::move(text)), threads(threads), assembler(std::move(assembler)) {}

  std::string inputName, text;
  unsigned threads;
  Assembler assembler;
  TextModule module;
  Index symbolIndex;
  std::optional<PieceWriter> writer;
};

} // namespace kerf
