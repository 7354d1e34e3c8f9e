#pragma once

#include <string>
#include <vector>

namespace kerf {

/// What the optimizer would learn of a function's parameter, if it saw every call.
struct Parameter {
  /// This is what every call passes, as IR spells it: a number, or the `addrspace(N)` that a
  /// generic pointer leads to. It is empty if the calls differ.
  std::string common;
  /// A call may pass a pointer into its own stack.
  bool mayBeStack = false;
  /// The function reads so little of that stack that the optimizer would pass the values instead.
  bool isPromotable = false;
};

using Parameters = std::vector<Parameter>;

} // namespace kerf
