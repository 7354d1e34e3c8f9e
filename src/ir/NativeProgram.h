#pragma once

#include "ir/Indexer.h"

namespace kerf {

/// The input, read, verified and indexed by several threads, each into a workspace of its own.
class NativeProgram {
public:
  static Expected<std::unique_ptr<NativeProgram>> load(Source source, unsigned threads,
                                                       const WarningHandler &warnings,
                                                       Vocabulary vocabulary = Vocabulary::Plain);

  /// Replaces `program` with what `edit` makes of the whole module. That reads it twice more.
  static Error rewrite(std::unique_ptr<NativeProgram> &program, const WarningHandler &warnings,
                       llvm::function_ref<Error(llvm::Module &)> edit);

  const Source &source() const { return input; }
  const Index &index() const { return symbolIndex; }
  unsigned threads() const { return workspaces.size(); }
  Workspace &workspace(unsigned thread) { return *workspaces[thread]; }

  /// For what is not in a body: the triple, the assembly and the named metadata.
  const llvm::Module &module() const { return workspaces.front()->module(); }
  /// `noSymbol` if there is none.
  SymbolId find(llvm::StringRef name) const;

  /// Calls `visit` for each function with a body, on the thread of the thread that read it.
  void forEachFunction(llvm::function_ref<void(SymbolId, llvm::Function &, unsigned thread)> visit);

  /// The functions with a body that refer to a function that `matches`, by symbol.
  std::vector<bool> findUsersOf(llvm::function_ref<bool(const llvm::Function &)> matches);

  /// Looking up metadata by name registers the name in that context, and bitcode lists all that
  /// are registered. This registers those of `context` in every workspace, so that parts do not
  /// depend on which one builds them.
  void shareMetadataKinds(const llvm::LLVMContext &context);

  /// See `Workspace` for these.
  void forgetBuildNumbers();
  void forgetTypeNames();

private:
  NativeProgram(Source source, Vocabulary vocabulary)
      : input(std::move(source)), vocabulary(vocabulary) {}

  /// False if the verifier objects.
  Expected<bool> read(unsigned threads, llvm::ArrayRef<std::string> unusualTags = {});

  Source input;
  Vocabulary vocabulary;
  std::vector<std::unique_ptr<Workspace>> workspaces;
  /// The functions that each thread read.
  std::vector<std::vector<SymbolId>> shares;
  Index symbolIndex;
  size_t sharedKinds = 0;
};

} // namespace kerf
