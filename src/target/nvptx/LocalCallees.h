// The back end aligns a function's parameters further if it is local and its address is never
// taken. A cut makes such a function external, so it carries a mark, by which each piece makes it
// local again.

#pragma once

namespace llvm {
class Module;
} // namespace llvm

namespace kerf {

/// Is called on an optimized module, before it is cut.
void markLocalCallees(llvm::Module &module);

/// Is called on a piece, before the back end. A marked function that the piece only declares gets a
/// body, which `joinPtx` drops.
void restoreLocalCallees(llvm::Module &piece);

} // namespace kerf
