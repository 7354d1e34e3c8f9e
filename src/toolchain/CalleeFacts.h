#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringMap.h"

#include <set>

namespace kerf {

/// What a caller learns from a compiled AMDGPU function. These are the `facts` of a `Summary`.
struct CalleeFacts {
  /// The figures are by their suffix, such as ".num_vgpr".
  llvm::StringMap<int64_t> figures;
  /// A call preserves these registers, which have the names that machine IR gives them. Of the
  /// vector registers only the first 256 are listed.
  std::set<std::string, std::less<>> preserved;

  std::string encode() const;
  static CalleeFacts decode(llvm::StringRef contents);
};

/// Returns the options with which LLVM prints the register mask of each call in `functions`.
std::vector<std::string> optionsToPrintMasks(llvm::ArrayRef<std::string> functions);

/// Takes that printout out of lld's `messages`. Returns the preserved registers by the name of the
/// function that makes the call.
llvm::StringMap<decltype(CalleeFacts::preserved)> takePrintedMasks(std::string &messages);

} // namespace kerf
