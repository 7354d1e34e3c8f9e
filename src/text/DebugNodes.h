// What a piece needs to know of debug info in order to keep only its own. A compile unit lists all
// its types, imports and variables, so one kernel would otherwise bring in the debug info of all.

#pragma once

#include "text/TextModule.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"

namespace kerf {

/// This is the spelling of the named metadata that lists the compile units.
constexpr llvm::StringLiteral unitListSpelling = "!llvm.dbg.cu";

/// All nodes are places in `TextModule::nodes`.
struct DebugNodes {
  static constexpr uint32_t fileLevel = UINT32_MAX - 2;

  explicit DebugNodes(const TextModule &module);

  struct Variable {
    /// The node is the variable's `DIGlobalVariableExpression`.
    uint32_t node, unit;
  };
  /// These two are in the order in which the module lists them.
  std::vector<uint32_t> units;
  std::vector<Variable> variables;
  /// These map a node to its place in one of the two lists.
  llvm::DenseMap<uint32_t, uint32_t> unitPlaces, variablePlaces;
  /// These variables were optimized away. They are filed by their subprogram, or as `fileLevel`.
  llvm::DenseMap<uint32_t, llvm::SmallVector<uint32_t, 1>> constants;
  std::vector<uint32_t> allConstants;
};

/// Returns the nodes of the global's `!dbg` attachments.
llvm::SmallVector<uint32_t, 1> debugNodesOf(const TextModule &module, const TextGlobal &global);

/// Returns the node that a field of `node` names, if there are both.
std::optional<uint32_t> followField(const TextModule &module, std::optional<uint32_t> node,
                                    llvm::StringRef field);

/// Returns the subprogram within which a `DIGlobalVariableExpression` is declared, if any.
std::optional<uint32_t> findSubprogram(const TextModule &module, uint32_t variable);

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
