#pragma once

#include "index/Parameters.h"
#include "plan/Piece.h"
#include "target/Target.h"

#include "llvm/ADT/DenseMap.h"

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
  /// The symbol is a weak function. Its own group defines it, and each other user has a copy.
  Repeated,
  /// The symbol is a local constant with one address. All groups see its value, and
  /// `Grouping::variables` defines it if one of them still needs that address once it is optimized.
  OnDemand,
  /// The symbol is a shared callee. Its own group is compiled first, and tells the others of it.
  Called,
};

inline bool isSharedCallee(Sharing sharing) { return sharing == Sharing::Called; }

inline bool isCopied(Sharing sharing) {
  return sharing == Sharing::Copied || sharing == Sharing::Repeated;
}

/// What becomes of a function that would tie many kernels into a large group. With summaries it is
/// compiled once if it can be, and is otherwise copied too.
enum class Untying : uint8_t { None, ByCopying, BySummaries };

using ParameterFinder =
    llvm::function_ref<llvm::DenseMap<SymbolId, Parameters>(const std::vector<bool> &live)>;

/// Where a module stands, and where its pieces are going.
struct GroupRules {
  /// The module comes straight from a front end, so every kernel shares helpers with every other.
  bool isUnoptimized = false;
  /// The pieces are only optimized, and are then joined as IR.
  bool endsInBitcode = false;
  /// The optimizer may make an exported symbol local, and drop it if it sees no use.
  bool mayInternalize = true;
  /// The module is a linked OpenMP program. See `OpenMpRuntime.h`.
  bool copiesRuntime = false;
  /// The optimizer will make every function local but the kernels.
  bool internalizesFunctions = false;
  Untying untying = Untying::None;
  /// A group is worth untying if it weighs this much, and a copy if it weighs no more.
  uint64_t largeWeight = 0;
  /// The optimizer may inline these functions, although the program only takes their addresses.
  Symbols foundCallees;
  /// These are to be in one group.
  Symbols together;
};

/// A group is optimized in one go. Its symbols are ascending.
struct Group : TiedPiece {
  static constexpr uint32_t lastStage = UINT32_MAX;
  /// A group calls only into groups of lower stages. Nothing calls into those of the last.
  uint32_t stage = lastStage;
  /// The longest chain of shared callees that passes through it has so many groups.
  uint32_t chainLength = 0;

  /// Users know a group by its first kernel.
  llvm::StringRef name(const Index &index) const;
};

struct Grouping {
  GroupRules rules;
  /// This is indexed by symbol.
  std::vector<Sharing> sharing;
  /// Each of these has a function.
  std::vector<Group> groups;
  /// This has all that is tied to no function.
  Group variables;
  /// An indirect call of the main group may arrive at these shared callees.
  Symbols indirectTargets;
  /// This has the local shared callees.
  llvm::DenseMap<SymbolId, Parameters> parameters{0};
};

/// Returns why the optimizer has to see the whole module at once, or nothing.
llvm::StringRef reasonForOneGroup(const Index &index, const Target &target);

/// Returns whether the symbol is LDS to which the back end has given an address, or is a table of
/// such addresses.
bool isLaidOutLds(const Symbol &symbol, const Target &target);

/// With `whole`, there is at most one group, and nothing is left out as dead.
Grouping formGroups(const Index &index, const Target &target, bool whole,
                    const GroupRules &rules = {}, ParameterFinder findParameters = nullptr);

} // namespace kerf
