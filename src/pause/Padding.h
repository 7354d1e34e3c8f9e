// clang fixes a file's size when it opens it. So a file whose end may yet change is padded with
// spaces, to a size that its later versions fit in too.

#pragma once

#include "pause/Registry.h"

namespace kerf {

/// Returns why padding could change what the text means, or nothing.
llvm::StringRef findObstacleToPadding(llvm::StringRef text);
/// Returns a size that has room for the text to double, and for `least` bytes.
uint64_t paddedSize(uint64_t length, uint64_t least = 1 << 16);
/// Returns false if the text does not fit.
bool pad(std::string &text, uint64_t size);
/// Adds lines to the text, after as many spaces as make them end a whole number of pages later.
void appendPages(std::string &text, llvm::StringRef lines);
/// Returns whether a message may quote the last line of the file, or point past it.
bool mayShowPadding(llvm::StringRef messages, llvm::StringRef path, llvm::StringRef contents);
/// Returns the checksum as debug info spells it.
std::string checksumOf(llvm::StringRef text);

/// A header that is being edited, as it is now.
struct PaddedHeader {
  Lookup sight;
  std::string contents, text;
  /// The front end pauses here, after the header's own leading includes.
  uint64_t stop = 0;

  /// Returns nothing if the header cannot be padded, or no longer starts as `old` has it. Only
  /// the path of that is needed.
  static std::optional<PaddedHeader> read(const HeaderState &old, Observer &observer);
  /// Brings the lookups of the header's earlier version up to date, where they still lead to it.
  void refresh(PausedState &state, Observer &observer) const;
};

} // namespace kerf
