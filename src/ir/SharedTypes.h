#pragma once

#include "index/Symbol.h"

#include "llvm/ADT/StringMap.h"

namespace llvm {
class DICompositeType;
class MDNode;
} // namespace llvm

namespace kerf {

class NativeProgram;
class Workspace;

/// The types of the debug info that several functions use, and that a debugger can find by name.
class SharedTypes {
public:
  explicit SharedTypes(NativeProgram &program);

  bool contains(const llvm::MDNode &node) const;
  /// Returns, in ascending order, functions that between them reach all the types.
  const Symbols &users() const { return firstUsers; }
  /// Returns the types in the order of their identifiers. All the `users` must have been read.
  std::vector<llvm::DICompositeType *> findIn(Workspace &workspace) const;

private:
  /// This maps each type's identifier to the first function that reaches it.
  llvm::StringMap<SymbolId> types;
  Symbols firstUsers;
};

} // namespace kerf
