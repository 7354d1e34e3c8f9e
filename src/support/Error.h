#pragma once

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Error.h"

#include <functional>
#include <string_view>

namespace kerf {

using llvm::Error;
using llvm::Expected;

using WarningHandler = std::function<void(std::string_view)>;

/// An error of the form "FILE: CAUSE". The two halves are kept apart for the drop-ins, which word
/// errors as another tool does.
struct LocatedError : llvm::ErrorInfo<LocatedError> {
  LocatedError(std::string location, std::string cause)
      : location(std::move(location)), cause(std::move(cause)) {}

  void log(llvm::raw_ostream &stream) const override { stream << location << ": " << cause; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }

  inline static char ID;
  std::string location, cause;
};

inline Error makeError(const llvm::Twine &message) { return llvm::createStringError(message); }

inline Error fileError(const llvm::Twine &location, const llvm::Twine &cause) {
  return llvm::make_error<LocatedError>(location.str(), cause.str());
}

inline void warn(const WarningHandler &handler, const llvm::Twine &message) {
  if (handler)
    handler(message.str());
}

} // namespace kerf
