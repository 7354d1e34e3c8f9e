#pragma once

#include "index/Layout.h"
#include "sycl/Categories.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Works out what the image of each category holds.
class ContentsFinder {
public:
  ContentsFinder(const NativeProgram &program, const Options &options);

  /// Takes time in proportion to the result.
  Expected<PieceLayout> find(const Category &entryPoints);

  /// Whether images lack something of the lists of used symbols.
  bool dropsListEntries() const { return commonEntries.size() < index.listEntries.size(); }

private:
  void findCommonRoots();
  void addUnsplitRoots();
  bool isDefinedHere(SymbolId symbol) const;
  void add(SymbolId symbol);
  void addReferences(SymbolId user);
  void addIndirectTargets(const llvm::Function &caller);

  const NativeProgram &program;
  const Index &index;
  const llvm::Module &module;
  const Options &options;

  std::vector<SymbolId> commonRoots;
  std::vector<uint32_t> commonEntries;
  std::vector<bool> importable;
  /// The functions that may be called through a pointer, by their printed type: types themselves
  /// differ between workspaces.
  llvm::StringMap<Symbols> indirectTargets;
  /// The members of each comdat, if the module is not split.
  llvm::StringMap<Symbols> comdats;

  // Of the image in hand.
  const Category *category = nullptr;
  bool definesVirtuals = false;
  PieceLayout contents;
  uint32_t stamp = 0;
  std::vector<uint32_t> stamps;
};

} // namespace kerf::sycl
