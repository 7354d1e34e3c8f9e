#pragma once

#include "text/TextModule.h"

#include "llvm/ADT/DenseSet.h"

namespace kerf {

/// The types of the debug info that several functions use, and that a debugger can find by name.
/// All nodes are places in `TextModule::nodes`.
struct SharedTypeNodes {
  explicit SharedTypeNodes(const TextModule &module);

  /// These are in the order of their identifiers.
  std::vector<uint32_t> types;
  llvm::DenseSet<uint32_t> all;
  /// This compile unit is to list them.
  std::optional<uint32_t> unit;
};

} // namespace kerf
