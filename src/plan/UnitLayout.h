#pragma once

#include "index/Layout.h"
#include "plan/Units.h"

namespace kerf {

/// What a worker must be told of a unit's calls, since the unit's module does not show it.
struct UnitCalls {
  /// The unit calls these functions of other units.
  Symbols callees;
  /// The unit calls these aliases, which stand for some of `callees`.
  Symbols aliases;
  /// In the whole module, these functions of the unit are free to save no registers.
  std::vector<SymbolId> savingNothing;
};

struct UnitLayout {
  Layout layout;
  /// These run in step with the units.
  std::vector<UnitCalls> calls;
};

/// A module that is a group has calls across its border.
struct OtherGroups {
  /// They have compiled these functions, which the module only declares.
  Symbols callees;
  /// These shared callees are local in the program, and are free to save no registers.
  Symbols savingNothing;
};

UnitLayout layOutUnits(const Index &index, const Target &target, llvm::ArrayRef<Unit> units,
                       const OtherGroups &others = {});

} // namespace kerf
