#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// Returns whether NAME=VALUE may open the remote cache. Such a variable is kept from programs that
/// outlive the command or run on other machines.
inline bool isSecretVariable(llvm::StringRef variable) {
  return variable.starts_with("KERF_REMOTE=") || variable.starts_with("KERF_REMOTE_TOKEN=");
}

} // namespace kerf
