#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class GlobalValue;
class Module;
} // namespace llvm

namespace kerf {

/// Maps each global of the input to what stands for it in a piece.
class SymbolMap final : private llvm::ValueMaterializer {
public:
  explicit SymbolMap(llvm::Module &piece)
      : piece(piece), mapper(constants, llvm::RF_None, nullptr, this) {}

  /// `ours` is the symbol itself, defined or declared.
  void add(const llvm::GlobalValue &input, llvm::GlobalValue &ours);
  /// `copy` serves calls, and everything else unless the symbol itself is added too.
  void addCopy(const llvm::GlobalValue &input, llvm::GlobalValue &copy);

  /// Returns null if nothing in the piece stands for `input`.
  llvm::GlobalValue *find(const llvm::GlobalValue &input) const {
    return entries.lookup(&input).address;
  }

  /// These two map a value, and declare any global that the piece lacks. For code, the piece may
  /// lack only intrinsics.
  llvm::GlobalValue &callee(llvm::GlobalValue &input);
  llvm::Constant &constant(llvm::Constant &input);
  /// Returns null if the piece lacks one of the globals in `input`.
  llvm::Constant *constantIfPresent(llvm::Constant &input);

  /// Returns the first global, other than an intrinsic, that had to be declared.
  const llvm::GlobalValue *firstMissing() const { return missing; }

private:
  struct Entry {
    llvm::GlobalValue *address = nullptr, *callee = nullptr;
  };

  llvm::Value *materialize(llvm::Value *value) override;
  Entry entry(llvm::GlobalValue &input);

  llvm::Module &piece;
  llvm::DenseMap<const llvm::GlobalValue *, Entry> entries;
  llvm::ValueToValueMapTy constants;
  llvm::ValueMapper mapper;
  const llvm::GlobalValue *missing = nullptr;
};

/// Creates an empty function or variable in `piece`, with the name, type and attributes of `input`.
llvm::GlobalObject &createEmptyObject(const llvm::GlobalObject &input, llvm::Module &piece);

/// Declares any kind of global in `piece`.
llvm::GlobalObject &declare(const llvm::GlobalValue &input, llvm::Module &piece);
/// Creates a stand-in for a variable or its alias, with its size but no value that a load could
/// take.
llvm::GlobalObject &declareWithSize(const llvm::GlobalValue &input, llvm::Module &piece);

} // namespace kerf
