#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace kerf {

/// What the optimizer would learn of a function's parameter, if it saw every call.
struct Parameter {
  /// Every call passes the number that has these bits.
  std::optional<uint64_t> number;
  /// Every call passes a pointer into this address space.
  std::optional<uint64_t> addressSpace;
  /// A call may pass its own stack, of which the function reads so little that the optimizer would
  /// pass the values instead.
  bool isPromotable = false;
};

using Parameters = std::vector<Parameter>;

} // namespace kerf
