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
  WarningHandler warn;
  /// The journal hears of the reading, unless the bytes are known to be sound.
  Journal journal;
};

/// Reads a module into LLVM's own objects. `input` must outlive the result.
Expected<std::unique_ptr<Program>> readNatively(llvm::MemoryBufferRef input,
                                                const ReadOptions &options);

} // namespace kerf
