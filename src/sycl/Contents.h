#pragma once

#include "index/Layout.h"
#include "sycl/Balance.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Works out what the image of each category holds.
class ContentsFinder {
public:
  ContentsFinder(const NativeProgram &program, const Options &options);

  /// Lays out one image, in time proportional to its contents.
  Expected<PieceLayout> find(const Bucket &bucket);

  /// Returns whether the images lack some entry of the lists of used symbols.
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

  std::vector<SymbolId> commonRoots, imageScopeRoots;
  std::vector<uint32_t> commonEntries;
  std::vector<bool> importable;
  /// Holds the functions that may be called through a pointer. They are filed under their printed
  /// type, because each workspace has its own type objects.
  llvm::StringMap<Symbols> indirectTargets;
  /// Maps each comdat to its members. It is filled only if the module is not split.
  llvm::StringMap<Symbols> comdats;

  // These members describe the image that `find` is working on.
  const Category *category = nullptr;
  bool definesVirtuals = false;
  PieceLayout contents;
  uint32_t stamp = 0;
  std::vector<uint32_t> stamps;
};

} // namespace kerf::sycl
