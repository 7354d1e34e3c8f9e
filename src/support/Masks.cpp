#include "support/Masks.h"

#include <map>

using namespace llvm;

namespace kerf {

bool Masks::add(StringRef placeholder, StringRef value) {
  if (values.try_emplace(placeholder, value).first->second != value)
    return false;
  placeholders[value] = placeholder;
  return true;
}

/// A module may have hundreds of checksums. So one pass finds all that have one length and start.
bool Masks::replace(std::string &bytes, const Table &table) {
  constexpr size_t sharedBytes = 3;
  std::map<std::pair<size_t, StringRef>, StringRef> starts;
  for (StringRef old : table.keys()) {
    StringRef &start =
        starts.try_emplace({old.size(), old.take_front(sharedBytes)}, old).first->second;
    start = start.take_front(std::ranges::mismatch(start, old).in1 - start.begin());
  }
  bool hasReplaced = false;
  for (const auto &[kind, start] : starts) {
    StringRef text = bytes;
    std::string edited;
    size_t copied = 0;
    for (size_t at = 0; (at = text.find(start, at)) != StringRef::npos;) {
      auto found = table.find(text.substr(at, kind.first));
      if (found == table.end()) {
        ++at;
        continue;
      }
      (edited += text.slice(copied, at)) += found->second;
      copied = at += found->first().size();
    }
    if (copied > 0)
      bytes = std::move(edited += text.substr(copied));
    hasReplaced |= copied > 0;
  }
  return hasReplaced;
}

} // namespace kerf
