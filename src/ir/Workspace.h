#pragma once

#include "index/Symbol.h"
#include "ir/Body.h"
#include "ir/Source.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Module.h"

#include <optional>

namespace kerf {

/// A workspace is one thread's copy of the input. An LLVMContext serves one thread at a time, so
/// each thread reads the same bitcode into its own, and only the bodies that it needs.
class Workspace {
public:
  static Expected<std::unique_ptr<Workspace>> open(const Source &source,
                                                   llvm::ArrayRef<std::string> unusualTags);

  /// Returns the tags of operand bundles that the context has learnt from bodies since it was
  /// opened.
  llvm::SmallVector<llvm::StringRef> learntTags() const;

  llvm::Module &module() { return *input; }
  size_t symbolCount() const { return globals.size(); }
  llvm::GlobalValue &global(SymbolId symbol) { return *globals[symbol]; }
  SymbolId symbolOf(const llvm::GlobalValue &global) const {
    return symbols.lookup_or(&global, noSymbol);
  }

  /// Reads a function's body, if it has not been read.
  Error read(SymbolId function);
  /// Returns the body of a function, which must have been read.
  const Body &body(SymbolId function);

  /// Removes numbering that shifts when other code is edited, and that no back end needs: offsets
  /// into source files, and the names of types that have a suffix, such as `%class.anon.12`.
  void forgetBuildNumbers();

private:
  explicit Workspace(const Source &source) : source(source) {}

  const Source &source;
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> input;
  std::vector<llvm::GlobalValue *> globals;
  llvm::DenseMap<const llvm::GlobalValue *, SymbolId> symbols;
  std::vector<std::unique_ptr<Body>> bodies;
  size_t initialTags = 0;
  bool forgetsSourceOffsets = false;
};

} // namespace kerf
