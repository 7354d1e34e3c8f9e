#pragma once

#include "text/TextModule.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/Hashing.h"

namespace kerf {

/// Fills in what each symbol of a module's text refers to. Where only the meaning of instructions
/// could tell, it errs towards a reference: more may be said to be read, or to use printf's buffer.
class UseScanner {
public:
  /// `inliningGroups` are the attribute groups that have `alwaysinline`.
  UseScanner(const TextModule &module, llvm::DenseSet<uint32_t> inliningGroups);

  void scan(SymbolId id, Symbol &scanned);
  /// Adds the symbols that `stretch` names to `symbols`.
  void addGlobals(llvm::StringRef stretch, Symbols &symbols) const;

private:
  struct Call;

  void addMentions(llvm::StringRef stretch);
  void addNeighbours(llvm::StringRef stretch, Reason reason);
  void scanConstants(Tokens all, bool isData);
  void scanDirectCall(const Call &call, uint32_t id);
  void scanIndirectCall(const Call &call);
  void scanReads(llvm::StringRef opcode, Tokens operands, bool mayRead);
  void scanInstruction(llvm::StringRef line);
  bool isInlined(llvm::StringRef attributes) const;

  const TextModule &module;
  llvm::DenseSet<uint32_t> inliningGroups;
  /// This has a hash of each function's type, by its place among the globals.
  std::vector<llvm::hash_code> signatures;
  bool hasPrintfTable = false;

  // These describe the symbol in hand.
  SymbolId own = noSymbol;
  Symbol *symbol = nullptr;
  /// This maps each value that is loaded from a constant address to that address.
  llvm::DenseMap<llvm::StringRef, llvm::StringRef> loadedFrom;
  llvm::SmallVector<llvm::StringRef> calledValues;
  llvm::DenseSet<uint32_t> seenNodes;
  llvm::SmallVector<Token, 64> tokens;
};

} // namespace kerf
