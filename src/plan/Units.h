#pragma once

#include "plan/Piece.h"
#include "target/Target.h"

namespace kerf {

/// A unit is compiled in one go: a function, a cycle of them, or the variables, which are in the
/// main unit. Its functions are in the order in which the back end would come upon them.
struct Unit : TiedPiece {
  /// The unit needs the summaries of these units, which all have lower numbers.
  std::vector<uint32_t> needs;
  /// This orders the units as the back end would have emitted their code.
  uint32_t placeInObject = 0;
  /// The unit has a function that counts towards the cost of an indirect call.
  bool hasCallable = false;
  /// The unit has a kernel that can reach an indirect call, and so waits for all callable
  /// functions.
  bool needsMaxima = false;

  llvm::StringRef name(const Index &index) const {
    return functions ? llvm::StringRef(index[symbols.front()].name) : variablesName;
  }
};

/// Callees come before their callers. With `whole`, there is only one unit. The module only
/// declares the functions in `compiled`, but their summaries are known.
std::vector<Unit> formUnits(const Index &index, const Target &target, bool whole,
                            const Symbols &compiled = {});

/// Returns whether each unit that uses the symbol has its own, and none defines it for the others.
bool isRepeatedInUnits(const Symbol &symbol, const Target &target);

} // namespace kerf
