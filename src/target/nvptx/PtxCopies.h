#pragma once

#include "target/nvptx/JoinPtx.h"
#include "target/nvptx/Ptx.h"

namespace kerf {

struct PtxPiece {
  std::vector<PtxEntity> entities;
  /// These symbols get other names: a new one, or that of the same thing in another piece.
  llvm::StringMap<std::string> newNames;
  llvm::StringMap<std::string> newFileNumbers;

  llvm::StringRef nameOf(llvm::StringRef word) const {
    auto found = newNames.find(word);
    return found == newNames.end() ? word : found->second;
  }
};

/// Renames the pieces' symbols, so that definitions share a name only if any one of them can stand
/// for all. The pieces must have their new file numbers.
void nameCopies(llvm::MutableArrayRef<PtxPiece> pieces, const PtxJoinOptions &options);

} // namespace kerf
