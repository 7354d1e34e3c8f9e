// `-Rpass-analysis=kernel-resource-usage` is the one report that pieces can give as the whole
// would, since it speaks of each kernel alone.

#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// This is how a driver passes the flag on to LLVM, less the dash.
constexpr llvm::StringLiteral resourceRemarksOption = "pass-remarks-analysis=kernel-resource-usage";
/// The first remark on each function has this before the function's name.
constexpr llvm::StringLiteral remarkHeading = "Function Name: ";
/// Remarks travel among a task's warnings, and start with this.
constexpr llvm::StringLiteral remarkPrefix = "remark: ";

} // namespace kerf
