#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Returns `url` as it may be shown: with no user, password, query or fragment. It need not be
/// well formed, so all before its last `@` counts as secret.
inline std::string withoutSecrets(llvm::StringRef url) {
  size_t start = url.find_first_of(":@");
  start = start != url.npos && url.substr(start).starts_with("://") ? start + 3 : 0;
  llvm::StringRef rest = url.substr(start);
  if (size_t at = rest.rfind('@'); at != rest.npos)
    rest = rest.take_front(at).contains('?') ? "" : rest.substr(at + 1);
  return (url.take_front(start) + rest.take_front(rest.find_first_of("?#"))).str();
}

} // namespace kerf
