#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string_view>

namespace kerf {

using llvm::Error;
using llvm::Expected;

using WarningHandler = std::function<void(std::string_view)>;

inline Error makeError(const llvm::Twine &message) { return llvm::createStringError(message); }

/// An error in the form "FILE: CAUSE".
inline Error fileError(llvm::StringRef file, const llvm::Twine &cause) {
  return makeError(file + ": " + cause);
}

inline void warn(const WarningHandler &handler, const llvm::Twine &message) {
  if (handler)
    handler(message.str());
}

} // namespace kerf
