// The way that code reads a global decides whether the back end can use the global's value.

#pragma once

#include <cstdint>

namespace llvm {
class Instruction;
class Use;
} // namespace llvm

namespace kerf {

enum class Read : uint8_t {
  /// The address is only written through, compared, or handed to another function.
  None,
  /// Memory is read at an offset that is computed as the code runs.
  Indexed,
  /// Memory may be read at an offset that is known when the code is compiled.
  Fixed,
};

/// Follows an address from `use` to the most revealing read that its function may make through it.
Read findRead(const llvm::Use &use);

/// Returns whether the instruction compiles to the same code whatever sizes and values the module's
/// variables have.
bool isBlindToVariables(const llvm::Instruction &instruction);

} // namespace kerf
