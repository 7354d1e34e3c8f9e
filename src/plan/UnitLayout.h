#pragma once

#include "index/Layout.h"
#include "plan/Units.h"

namespace kerf {

/// What a worker must be told of a unit's calls, since the unit's module does not show it.
struct UnitCalls {
  /// The unit calls these functions of other units.
  Symbols callees;
  /// In the whole module, these functions of the unit are free to save no registers.
  Symbols savingNothing;
};

struct UnitLayout {
  Layout layout;
  /// These run in step with the units.
  std::vector<UnitCalls> calls;
};

/// The module only declares the functions in `compiled`, but their summaries are known.
UnitLayout layOutUnits(const Index &index, const Target &target, llvm::ArrayRef<Unit> units,
                       const Symbols &compiled = {});

} // namespace kerf
