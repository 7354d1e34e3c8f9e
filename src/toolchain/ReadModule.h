#pragma once

#include "text/TextProgram.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

struct ReadOptions {
  unsigned threads = 0;
  /// This clang prints the module, unless it `isPrinted`, and assembles the pieces.
  std::string clang;
  bool isPrinted = false;
  TextIndexOptions index;
};

/// Reads a module of any LLVM as the text that its own printer makes of it.
Expected<std::unique_ptr<Program>> readModule(llvm::MemoryBufferRef input,
                                              const ReadOptions &options);

} // namespace kerf
