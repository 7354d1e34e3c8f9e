#pragma once

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <string>
#include <vector>

namespace kerf {

struct Edit {
  llvm::StringRef stretch;
  std::string replacement;
};

/// Returns `text` with the edits made. Their stretches must lie within it, and must not overlap.
inline std::string applyEdits(llvm::StringRef text, std::vector<Edit> edits) {
  std::ranges::stable_sort(edits, {}, [](const Edit &edit) { return edit.stretch.begin(); });
  std::string edited;
  const char *copied = text.begin();
  for (const auto &[stretch, replacement] : edits) {
    edited.append(copied, stretch.begin()) += replacement;
    copied = stretch.end();
  }
  return edited.append(copied, text.end());
}

} // namespace kerf
