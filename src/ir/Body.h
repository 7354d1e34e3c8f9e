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

/// The few places where a function's body refers to something outside itself. They are found once,
/// so that neither indexing nor extraction has to look at the body's other operands.
struct Body {
  /// These operands are, or may contain, a global.
  std::vector<llvm::Use *> globalUses;
  /// The location of each of these debug records is, or may contain, a global.
  std::vector<llvm::DbgVariableRecord *> globalRecords;
  /// Lists once each node that the function or its instructions refer to. A debug location is
  /// represented by its scope.
  std::vector<llvm::MDNode *> metadata;
  uint32_t instructions = 0;
};

Body scanBody(llvm::Function &function);

/// Returns false if `value` is certainly not a global and contains none.
bool mayContainGlobal(const llvm::Value &value);

/// Returns the constant that `value` is, or that it wraps as metadata. Otherwise returns null.
llvm::Constant *constantIn(llvm::Value &value);

/// Calls `visit` on `root` and on each distinct constant in it, without looking inside globals.
void forEachConstant(llvm::Constant &root, llvm::function_ref<void(llvm::Constant &)> visit);

/// Calls `visit` on the globals in `root`. A block's address counts as its function.
void forEachGlobal(llvm::Constant &root, llvm::function_ref<void(llvm::GlobalValue &)> visit);

/// Calls `visit` on the globals in the node's own operands, but not on those in the nodes below it.
void forEachGlobal(const llvm::MDNode &node, llvm::function_ref<void(llvm::GlobalValue &)> visit);

} // namespace kerf
