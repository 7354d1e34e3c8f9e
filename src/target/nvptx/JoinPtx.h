#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

namespace kerf {

/// A function with this comment in its body stands for one that another piece defines.
constexpr llvm::StringLiteral ptxStandInMark = "// kerf: another piece has this function";

struct PtxJoinOptions {
  /// The cut has promoted these symbols, and they become local again.
  const llvm::StringMap<std::string> &localNames;
  /// These are the symbols' places in the whole module. Those without one come last.
  const llvm::StringMap<size_t> &places;
};

/// Makes one module of the pieces' PTX, which may be joined again. They must have no DWARF.
Expected<std::string> joinPtx(llvm::ArrayRef<llvm::StringRef> pieces,
                              const PtxJoinOptions &options);

} // namespace kerf
