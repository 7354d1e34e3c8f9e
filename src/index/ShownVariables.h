#pragma once

#include "index/Layout.h"

namespace kerf {

/// Turns the declarations of variables in `piece` into `Form::KnownValue` or `Form::KnownSize`,
/// where that can bear on its code. The value of a table is shown only if `mayDeclare` allows all
/// that the table points to, which is then added to the piece. Leaves the members unsorted.
void showVariables(PieceLayout &piece, const Index &index,
                   llvm::function_ref<bool(SymbolId)> mayDeclare);

} // namespace kerf
