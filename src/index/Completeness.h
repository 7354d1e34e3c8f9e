// Checks of a layout that do not depend on how it was made. They run in release builds too, since
// a lost or repeated definition could otherwise link, and then run wrong.

#pragma once

#include "index/Layout.h"
#include "support/Error.h"

namespace kerf {

/// For pieces that are linked together. Whatever is exported or used by another piece is defined
/// in exactly one, under a name that links. Unless `mayRepeatState`, no mutable variable is copied.
Error checkLinkedPieces(const Index &index, const Layout &layout, bool mayRepeatState = false);

/// For an image that is loaded alone. It defines `roots` and all that they refer to, except what
/// the input lacks too and what `mayImport` allows.
Error checkImage(const Index &index, const PieceLayout &image, llvm::ArrayRef<SymbolId> roots,
                 llvm::function_ref<bool(SymbolId)> mayImport = nullptr);

/// Warns of each mutable variable that several pieces define, since a write to one of them is lost
/// on the rest.
void warnOfRepeatedState(const Index &index, const Layout &layout, llvm::StringRef input,
                         const WarningHandler &warnings);

} // namespace kerf
