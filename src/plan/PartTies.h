#pragma once

#include "plan/LinkOptions.h"
#include "target/Target.h"

namespace kerf {

/// The constraints, as they bind linkable parts.
///
/// Each definition has one *home*, the part that provides it to the others. A set of tied
/// definitions has one home for all. Other parts may still copy a function, unless it is *pinned*.
class PartTies {
public:
  using SetId = uint32_t;

  PartTies(const Index &index, const Target &target, const LinkOptions &options);

  SetId setCount() const { return sets.getNumClasses(); }
  /// Also takes the ids of `assemblyOf` and `printfTableOf`.
  SetId setOf(SymbolId symbol) const { return sets[symbol]; }

  /// Declarations, lists, and what each part repeats for itself have no home.
  bool hasHome(SymbolId symbol) const { return homed[symbol]; }
  bool isPinned(SymbolId function) const { return pinned[function]; }
  /// Returns why a symbol is pinned, or else why it was first tied to another.
  llvm::StringRef reasonOf(SymbolId symbol) const { return reasons[symbol]; }

private:
  void add(Tie tie);

  llvm::IntEqClasses sets;
  std::vector<bool> homed, pinned;
  std::vector<llvm::StringRef> reasons;
};

} // namespace kerf
