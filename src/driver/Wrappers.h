// kerf runs a driver's jobs in the driver's place, so whatever else the program would have done is
// left out. That is right only for a driver, or for a wrapper that adds flags and nothing more.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

enum class ProgramKind : uint8_t {
  /// The program may do work of its own, and has to run.
  Unknown,
  /// The program is a binary with clang's name. Only its jobs can show that it is that clang.
  Clang,
  /// The program only adds flags, and starts a driver.
  AddsFlags,
};

/// `program` is a path, or a name on PATH. The user has listed `wrappers`. This runs before static
/// constructors do.
ProgramKind kindOfProgram(llvm::StringRef program, llvm::StringRef wrappers);

} // namespace kerf
