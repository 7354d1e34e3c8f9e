#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringSet.h"

namespace kerf {

/// A function with this comment in its body stands for one that another piece defines.
constexpr llvm::StringLiteral ptxStandInMark = "// kerf: another piece has this function";

/// A constant whose name starts with this may become one with any other of its value.
constexpr llvm::StringLiteral ptxLiteralPrefix = "kerf_literal_";

struct PtxJoinOptions {
  /// The cut has promoted these symbols, and they become local again.
  const llvm::StringMap<std::string> &localNames;
  /// These are the symbols' places in the whole module. Those without one come last.
  const llvm::StringMap<size_t> &places;
  /// These local variables never change, so their copies become one. It may be null.
  const llvm::StringSet<> *constants = nullptr;
};

/// Makes one module of the pieces' PTX, which may be joined again. They must have no DWARF.
Expected<std::string> joinPtx(llvm::ArrayRef<llvm::StringRef> pieces,
                              const PtxJoinOptions &options);

} // namespace kerf
