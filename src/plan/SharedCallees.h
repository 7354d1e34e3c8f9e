#pragma once

#include "plan/Groups.h"

namespace kerf {

/// The inliner would copy a function of this size anyway. The size counts its callees.
constexpr uint64_t mostCopiedInstructions = 400;

struct CalleeQuestion {
  const Index &index;
  const Target &target;
  const GroupRules &rules;
  /// These functions have no constraint on them, and would be in a large group.
  std::vector<bool> candidates;
  const llvm::DenseMap<SymbolId, Parameters> &parameters;
};

/// Gives another kind of sharing to the tied functions that several kernels reach, as far as each
/// can be compiled apart from its callers.
void untieCallees(const CalleeQuestion &question, std::vector<Sharing> &sharing);

/// Returns whether the symbol is a shared callee that the code object does not export.
inline bool endsLocal(const Index &index, const Grouping &grouping, SymbolId id) {
  return isSharedCallee(grouping.sharing[id]) &&
         (index[id].isLocal() || grouping.rules.internalizesFunctions);
}

} // namespace kerf
