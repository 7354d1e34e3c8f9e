#pragma once

namespace kerf {

/// How linkable parts treat local symbols.
struct LinkOptions {
  /// No local symbol is made external or copied: it stays with all its users.
  bool preserveLocals = false;
  /// If not, each part that uses a local variable has one of its own.
  bool externalizeVariables = true;
  /// If not, the search may copy a local function whose address is taken.
  bool externalizeAddressTaken = true;
  /// As LLVM's AMDGPU splitter does: make those symbols external whether or not another part needs
  /// them, keep their names, define variables in the first part, and assume that an undefined
  /// function calls nothing.
  bool likeLlvm = false;
  /// If not, the back end's module passes have not been run, and what they decide must stay in one
  /// part. Only kerf's own LLVM can run them before a cut.
  bool isLowered = true;
};

} // namespace kerf
