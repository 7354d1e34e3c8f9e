// What kerf refuses to go past. docs/limits.md states each of these.

#pragma once

#include "support/Error.h"

#include <cstdint>

namespace kerf {

constexpr uint64_t maxInputBytes = uint64_t{4} << 30;
constexpr unsigned maxParts = 1'000'000;
constexpr unsigned maxThreads = 1024;
/// Of types within types, and of constants within constants. LLVM walks both by recursion.
constexpr unsigned maxNesting = 1024;

/// For each thread that reads. Sound input takes under a tenth of this.
constexpr double maxReadingSeconds(uint64_t inputBytes) {
  return 3 + static_cast<double>(inputBytes) / 1e6;
}

/// Each thread has its own copy of the declarations and the debug info. A table that repeats one
/// value takes a few bits an element in bitcode, and tens of bytes in memory.
constexpr uint64_t maxReadingMemory(uint64_t inputBytes, unsigned threads) {
  return (uint64_t{512} << 20) + 256 * inputBytes +
         threads * ((uint64_t{16} << 20) + 32 * inputBytes);
}

/// What lld is given to read the inputs of a link that kerf could not read.
constexpr double maxTrialSeconds(uint64_t inputBytes) { return 3 * maxReadingSeconds(inputBytes); }
constexpr uint64_t maxTrialMemory(uint64_t inputBytes) {
  return 2 * maxReadingMemory(inputBytes, 1);
}

/// An input is past one of these limits. It may well be valid.
struct LimitError : llvm::ErrorInfo<LimitError, LocatedError> {
  using ErrorInfo::ErrorInfo;

  inline static char ID;
};

} // namespace kerf
