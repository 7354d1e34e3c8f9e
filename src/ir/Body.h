#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

#include <cstdint>
#include <vector>

namespace llvm {
class Constant;
class DbgVariableRecord;
class Function;
class GlobalValue;
class MDNode;
class Use;
class Value;
} // namespace llvm

namespace kerf {

/// The few places where a function's body points out of itself. Found once, so that neither
/// indexing nor extraction has to look at its other operands.
struct Body {
  /// Operands that are, or may contain, a global.
  std::vector<llvm::Use *> globalUses;
  /// Debug records whose location is, or may contain, a global.
  std::vector<llvm::DbgVariableRecord *> globalRecords;
  /// What the function and its instructions refer to, each once. A location stands for its scope.
  std::vector<llvm::MDNode *> metadata;
  uint32_t instructions = 0;
};

Body scanBody(llvm::Function &function);

/// False for what is certainly not a global, and has none inside.
bool mayContainGlobal(const llvm::Value &value);

/// The constant that `value` is, or wraps as metadata. Null for anything else.
llvm::Constant *constantIn(llvm::Value &value);

/// Calls `visit` on each distinct constant in `root`, itself included, but not inside globals.
void forEachConstant(llvm::Constant &root, llvm::function_ref<void(llvm::Constant &)> visit);

/// The same, for globals alone. A block's address counts as its function.
void forEachGlobal(llvm::Constant &root, llvm::function_ref<void(llvm::GlobalValue &)> visit);

/// The globals in the node's own operands, not in the nodes below it.
void forEachGlobal(const llvm::MDNode &node, llvm::function_ref<void(llvm::GlobalValue &)> visit);

} // namespace kerf
