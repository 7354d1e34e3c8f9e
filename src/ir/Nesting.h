#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace kerf {

/// Checks that types and constants are nested no deeper than `maxNesting`. It measures each only
/// once.
class NestingCheck {
public:
  /// Checks everything in the module except the functions' bodies.
  bool accepts(const llvm::Module &module);
  bool accepts(const llvm::Function &function);

private:
  /// These return a nesting depth. They stop measuring, and return more than `room`, once it
  /// exceeds `room`.
  unsigned heightOf(const llvm::Type &type, unsigned room);
  unsigned heightOf(const llvm::Constant &constant, unsigned room);
  template <class Node, class Range> unsigned measure(const Node &node, Range inner, unsigned room);
  bool accepts(const llvm::Type &type);
  bool accepts(const llvm::Value &value);

  llvm::DenseMap<const void *, unsigned> heights;
};

} // namespace kerf
