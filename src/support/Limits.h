// kerf refuses to go past these limits. docs/reference.md states each of them.

#pragma once

#include "support/Error.h"

#include <cstdint>

namespace kerf {

constexpr uint64_t maxInputBytes = uint64_t{4} << 30;
constexpr unsigned maxParts = 1'000'000;
constexpr unsigned maxThreads = 1024;
/// This limits the depth of types within types and of constants within constants, because LLVM
/// walks both by recursion.
constexpr unsigned maxNesting = 1024;

/// Returns the CPU time that each reading thread may take. Sound input takes under a tenth of it.
constexpr double maxReadingSeconds(uint64_t inputBytes) {
  return 3 + static_cast<double>(inputBytes) / 1e6;
}

/// Returns the memory that reading may take. Each thread has its own copy of the declarations and
/// the debug info, and a table that repeats one value takes a few bits an element in bitcode but
/// tens of bytes in memory.
constexpr uint64_t maxReadingMemory(uint64_t inputBytes, unsigned threads) {
  return (uint64_t{512} << 20) + 256 * inputBytes +
         threads * ((uint64_t{16} << 20) + 32 * inputBytes);
}

/// Reports that an input is past one of these limits. The input may well be valid.
struct LimitError : llvm::ErrorInfo<LimitError, LocatedError> {
  using ErrorInfo::ErrorInfo;

  inline static char ID;
};

} // namespace kerf
