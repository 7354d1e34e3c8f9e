// The assembler fills the room between functions, and after the last, with these instructions.

#pragma once

#include "llvm/Support/Endian.h"

namespace kerf {

constexpr uint32_t nop = 0xBF800000, codeEnd = 0xBF9F0000;

inline bool isPadding(const char *word) {
  uint32_t value = llvm::support::endian::read32le(word);
  return value == nop || value == codeEnd;
}

} // namespace kerf
