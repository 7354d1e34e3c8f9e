#pragma once

#include "llvm/ADT/DenseMap.h"
#include "llvm/IR/Module.h"

namespace kerf {

/// Tells whether types and constants keep within `maxNesting`. Looks at each only once.
class NestingCheck {
public:
  /// All but the functions' bodies.
  bool accepts(const llvm::Module &module);
  bool accepts(const llvm::Function &function);

private:
  /// These give more than `room` if there is too little of it.
  unsigned heightOf(const llvm::Type &type, unsigned room);
  unsigned heightOf(const llvm::Constant &constant, unsigned room);
  template <class Node, class Range> unsigned measure(const Node &node, Range inner, unsigned room);
  bool accepts(const llvm::Type &type);
  bool accepts(const llvm::Value &value);

  llvm::DenseMap<const void *, unsigned> heights;
};

} // namespace kerf
