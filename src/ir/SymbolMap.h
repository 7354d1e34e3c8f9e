#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/Transforms/Utils/ValueMapper.h"

namespace llvm {
class GlobalValue;
class IRBuilderBase;
class Module;
} // namespace llvm

namespace kerf {

/// What stands in a piece for each global of the input.
class SymbolMap final : private llvm::ValueMaterializer {
public:
  explicit SymbolMap(llvm::Module &piece)
      : piece(piece), mapper(constants, llvm::RF_None, nullptr, this) {}

  /// `ours` is the symbol itself, defined or declared.
  void add(const llvm::GlobalValue &input, llvm::GlobalValue &ours);
  /// `copy` serves calls, and everything else unless the symbol itself is added too.
  void addCopy(const llvm::GlobalValue &input, llvm::GlobalValue &copy);

  /// Null if the piece has nothing for it.
  llvm::GlobalValue *find(const llvm::GlobalValue &input) const {
    return entries.lookup(&input).address;
  }

  /// These declare what the piece lacks. For code, that must be no more than intrinsics.
  llvm::GlobalValue &callee(llvm::GlobalValue &input);
  llvm::Constant &constant(llvm::Constant &input);
  /// Null if the piece lacks one of the globals in `input`.
  llvm::Constant *constantIfPresent(llvm::Constant &input);

  /// The first global, other than an intrinsic, that had to be declared.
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

/// A function or variable in `piece` with the name, type and attributes of `input`, and no
/// contents.
llvm::GlobalObject &createEmptyObject(const llvm::GlobalObject &input, llvm::Module &piece);

/// A declaration in `piece` of any kind of global.
llvm::GlobalObject &declare(const llvm::GlobalValue &input, llvm::Module &piece);
/// A stand-in for a variable or its alias that has its size, and no value that a load could take.
llvm::GlobalObject &declareWithSize(const llvm::GlobalValue &input, llvm::Module &piece);
/// Takes `object` out of its comdat. A function that had one goes to `codeSection`, if that is not
/// empty and the function has no section of its own.
void leaveComdat(llvm::GlobalObject &object, llvm::StringRef codeSection);
/// Adds a call that is never run, and only gives `callee` a caller.
void callWithPoison(llvm::IRBuilderBase &builder, llvm::Function &callee);

} // namespace kerf
