#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/IR/InstrTypes.h"
#include "llvm/IR/Module.h"

namespace kerf {

/// Hashes what a definition means, so that it can be compared with one in another context. The hash
/// leaves out linkage, metadata, and the names of values and types. A digester serves one thread
/// and one context.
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
  /// Remembers the hashes of types, constants and lists of attributes.
  llvm::DenseMap<const void *, llvm::hash_code> known;
  /// Numbers the arguments, blocks and instructions of the function that is being hashed.
  llvm::DenseMap<const llvm::Value *, size_t> places;
};

} // namespace kerf
