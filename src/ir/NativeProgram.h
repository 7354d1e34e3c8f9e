#pragma once

#include "index/Program.h"
#include "ir/Indexer.h"
#include "ir/PieceMetadata.h"

namespace kerf {

/// A module that kerf's own LLVM has read. Several threads read, verify and index it, each into a
/// workspace of its own.
class NativeProgram final : public Program {
public:
  static Expected<std::unique_ptr<NativeProgram>> load(Source source, unsigned threads,
                                                       const WarningHandler &warnings);

  /// Replaces `program` with what `edit` makes of the whole module, which is read twice more.
  static Error rewrite(std::unique_ptr<NativeProgram> &program, const WarningHandler &warnings,
                       llvm::function_ref<Error(llvm::Module &)> edit);

  llvm::StringRef name() const override { return input.name(); }
  llvm::StringRef bytes() const override { return input.bytes(); }
  const Index &index() const override { return symbolIndex; }
  Error extract(const Layout &layout, const ExtractOptions &options, PieceVisitor visit) override;

  const Source &source() const { return input; }
  unsigned threads() const { return workspaces.size(); }
  Workspace &workspace(unsigned thread) { return *workspaces[thread]; }
  /// Returns the thread's metadata. Once its lists have been taken, only that object has them, so
  /// it is kept for later pieces.
  ModuleMetadata &metadata(unsigned thread, DebugInfo debugInfo);
  /// Returns the thread that read the symbol's body, or 0 if it has none.
  unsigned readerOf(SymbolId symbol) const { return readers[symbol]; }
  /// Returns the symbol in its reader's workspace. It must not be used during extraction.
  llvm::GlobalValue &global(SymbolId symbol) const {
    return workspaces[readers[symbol]]->global(symbol);
  }
  /// Returns null unless the symbol is a function with a body.
  llvm::Function *definedFunction(SymbolId symbol) const {
    return symbolIndex[symbol].hasBody() ? &llvm::cast<llvm::Function>(global(symbol)) : nullptr;
  }
  /// This module has all that is not in a body: the triple, the assembly and the named metadata.
  const llvm::Module &module() const { return workspaces.front()->module(); }

  /// Calls `visit` for each function with a body, on the thread that read it.
  void forEachFunction(llvm::function_ref<void(SymbolId, llvm::Function &, unsigned thread)> visit);

  /// Returns for each symbol whether its body refers to a function that `matches`.
  std::vector<bool> findUsersOf(llvm::function_ref<bool(const llvm::Function &)> matches);

  /// Looking up metadata by name registers the name in that context, and bitcode lists all that
  /// are registered. This registers those of `context` in every workspace, so that a piece does not
  /// depend on which one builds it.
  void shareMetadataKinds(const llvm::LLVMContext &context);

  /// Calls `Workspace::forgetBuildNumbers` on every workspace.
  void forgetBuildNumbers();

private:
  explicit NativeProgram(Source source) : input(std::move(source)) {}

  /// Returns false if the verifier objects.
  Expected<bool> read(unsigned threads, llvm::ArrayRef<std::string> unusualTags = {});

  Source input;
  std::vector<std::unique_ptr<Workspace>> workspaces;
  /// These are the functions that each thread read, and the thread that read each symbol.
  std::vector<std::vector<SymbolId>> shares;
  std::vector<unsigned> readers;
  Index symbolIndex;
  std::vector<std::unique_ptr<ModuleMetadata>> metadataOf;
  size_t sharedKinds = 0;
};

} // namespace kerf
