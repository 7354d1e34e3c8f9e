// The one list of what must stay together. Parts, units and groups are policies over it.

#pragma once

#include "index/Index.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace kerf {

/// A constraint can also name what the module has only once. These ids follow the symbols'.
inline SymbolId assemblyOf(const Index &index) { return index.symbols.size(); }
inline SymbolId printfTableOf(const Index &index) { return index.symbols.size() + 1; }

/// Returns whether the id stands for the module's assembly, its printf table or one of its lists.
inline bool isModuleWide(const Index &index, SymbolId id) {
  return id >= index.symbols.size() || index[id].isList();
}

/// A constraint keeps its symbols in one piece. Naming a symbol twice only forbids copies of it.
struct Constraint {
  Reason reason;
  llvm::SmallVector<SymbolId, 2> symbols;
};

/// Returns the constraints that hold on every target. `Target::findConstraints` adds the rest.
std::vector<Constraint> findCommonConstraints(const Index &index);

/// A tie is one step of a constraint, between two symbols.
struct Tie {
  SymbolId first, second;
  Reason reason;
};

/// Calls `tie` for each step of the constraints that bind `policy`. A symbol that no piece defines
/// constrains nothing, so those that are not `isPlaced` are passed over.
void forEachTie(llvm::ArrayRef<Constraint> constraints, Policy policy,
                llvm::function_ref<bool(SymbolId)> isPlaced, llvm::function_ref<void(Tie)> tie);

/// Sets of symbols that are tied together, and the ties that made them so.
struct TiedSets {
  explicit TiedSets(size_t symbols) : sets(symbols) {}

  void add(Tie tie);

  llvm::IntEqClasses sets;
  /// Only a tie that joined two sets is kept, so exactly one chain connects any two of a set.
  std::vector<Tie> ties;
};

} // namespace kerf
