// What kerf refuses to go past. docs/limits.md states each of these.

#pragma once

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

/// Each thread has its own copy of the declarations and the debug info.
constexpr uint64_t maxReadingMemory(uint64_t inputBytes, unsigned threads) {
  return (uint64_t{512} << 20) + 64 * inputBytes +
         threads * ((uint64_t{16} << 20) + 32 * inputBytes);
}

} // namespace kerf
