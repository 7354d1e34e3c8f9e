#pragma once

#include "plan/Piece.h"
#include "target/Target.h"

namespace kerf {

/// What becomes of a symbol that several groups would like to use.
enum class Sharing : uint8_t {
  /// Nothing live refers to the symbol.
  Dead,
  /// The symbol and all its users are one group.
  Tied,
  /// The symbol's own group defines it, if any does, and the others declare it.
  Declared,
  /// The symbol's own group defines it, and the others see its value.
  KnownValue,
  /// Each group that uses the symbol has a copy.
  Copied,
  /// The symbol is a local constant with one address. All groups see its value, and
  /// `Grouping::variables` defines it if one of them still needs that address once it is optimized.
  OnDemand,
};

/// A group is optimized in one go. Its symbols are ascending.
struct Group : TiedPiece {
  /// Users know a group by its first kernel.
  llvm::StringRef name(const Index &index) const;
};

struct Grouping {
  /// This is indexed by symbol.
  std::vector<Sharing> sharing;
  /// Each of these has a function.
  std::vector<Group> groups;
  /// This has all that is tied to no function.
  Group variables;
};

/// Returns why the optimizer has to see the whole module at once, or nothing.
llvm::StringRef reasonForOneGroup(const Index &index, const Target &target);

/// With `whole`, there is at most one group, and nothing is left out as dead.
Grouping formGroups(const Index &index, const Target &target, bool whole);

} // namespace kerf
