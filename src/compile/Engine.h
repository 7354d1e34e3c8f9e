#pragma once

#include "compile/Options.h"
#include "index/Program.h"
#include "support/Journal.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

struct ReadOptions {
  unsigned threads = 0;
  /// No linker has resolved the module, so what it does not export is still to be made local.
  bool internalizes = false;
  /// If this names a clang, the module is read as the text that it prints, and the pieces are for
  /// its LLVM.
  std::string clang;
  WarningHandler warn;
  /// The journal hears of the reading, unless the bytes are known to be sound.
  Journal journal;
  /// That clang has printed the input already.
  bool isPrinted = false;
  /// The input comes straight from a front end.
  bool isUnoptimized = false;
};

/// Reads a module with either engine. `input` must outlive the result.
Expected<std::unique_ptr<Program>> readProgram(llvm::MemoryBufferRef input,
                                               const ReadOptions &options);

} // namespace kerf
