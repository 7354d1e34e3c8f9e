#pragma once

#include "index/Index.h"
#include "ir/Workspace.h"

namespace kerf {

/// Returns whether the function is a SPIR, AMDGPU or PTX kernel.
bool isKernel(const llvm::Function &function);
ListKind listKindOf(const llvm::GlobalValue &global);

/// Builds the index of a module in two steps: the functions' bodies in parallel, then the rest.
class Indexer {
public:
  explicit Indexer(size_t symbols) { index.symbols.resize(symbols); }

  /// Is called once for each function, on the thread whose workspace has read it.
  void addFunction(SymbolId function, Workspace &workspace);
  Index finish(Workspace &workspace);

private:
  void describeModule(const llvm::Module &module);
  void describeFunction(const llvm::Function &function, Symbol &symbol);
  void addList(SymbolId list, Workspace &workspace);
  void addNamedMetadata(Workspace &workspace);

  Index index;
  /// Maps LLVM's sets of function attributes to places in `Index::attributeSets`.
  llvm::DenseMap<llvm::AttributeSet, uint32_t> attributeSets;
};

} // namespace kerf
