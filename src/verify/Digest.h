#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/IR/Module.h"

namespace kerf {

/// Hashes what a definition means, so that it can be compared with one in another context. Left out
/// are linkage, metadata, and the names of values and types. For one thread and one context.
class Digester {
public:
  /// `nameOf` gives the name by which a global is known in every module.
  explicit Digester(std::function<std::string(const llvm::GlobalValue &)> nameOf)
      : nameOf(std::move(nameOf)) {}

  llvm::hash_code ofDefinition(const llvm::GlobalValue &global);
  llvm::hash_code of(const llvm::Constant &constant);

private:
  llvm::hash_code of(const llvm::Type &type);
  llvm::hash_code of(llvm::AttributeList attributes);
  llvm::hash_code ofContents(const llvm::Constant &constant);
  llvm::hash_code ofOperand(const llvm::Value &value);
  llvm::hash_code ofCall(const llvm::CallBase &call);
  llvm::hash_code ofSettings(const llvm::Instruction &instruction);
  llvm::hash_code ofBody(const llvm::Function &function);

  std::function<std::string(const llvm::GlobalValue &)> nameOf;
  /// Of types, constants and lists of attributes.
  llvm::DenseMap<const void *, llvm::hash_code> known;
  /// The places of the arguments, blocks and instructions of the function in hand.
  llvm::DenseMap<const llvm::Value *, size_t> places;
};

} // namespace kerf
