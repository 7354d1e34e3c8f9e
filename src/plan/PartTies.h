#pragma once

#include "plan/LinkOptions.h"
#include "target/Target.h"

#include "llvm/ADT/IntEqClasses.h"

namespace kerf {

/// What must stay together for linkable parts to link.
///
/// Each definition has one *home*, the part that provides it to the others. Tied definitions form a
/// group, with one home for all. Other parts may still copy a function, unless it is *pinned*.
class Ties {
public:
  using GroupId = uint32_t;

  Ties(const NativeProgram &program, const Target &target, const LinkOptions &options);

  GroupId groupCount() const { return groups.getNumClasses(); }
  GroupId groupOf(SymbolId symbol) const { return groups[symbol]; }
  GroupId assemblyGroup() const { return groups[assembly]; }
  GroupId metadataGroup() const { return groups[metadata]; }

  /// False for declarations, lists, and what each part repeats for itself.
  bool hasHome(SymbolId symbol) const { return homed[symbol]; }
  bool isPinned(SymbolId function) const { return pinned[function]; }
  /// Why a symbol was first tied to another, or pinned: such as "they share a comdat".
  llvm::StringRef reasonOf(SymbolId symbol) const { return reasons[symbol]; }

private:
  void tie(SymbolId first, SymbolId second, llvm::StringRef reason);
  /// Ties, and forbids copies of either, which could not reach the other.
  void bind(SymbolId first, SymbolId second, llvm::StringRef reason);
  void tieSymbol(SymbolId id, const LinkOptions &options);
  void tieByName();
  void tieConstructors(const NativeProgram &program, const Target &target);

  const Index &index;
  /// Stand for the module's assembly and the target's unique metadata.
  SymbolId assembly, metadata;
  llvm::IntEqClasses groups;
  std::vector<bool> homed, pinned;
  std::vector<llvm::StringRef> reasons;
};

} // namespace kerf
