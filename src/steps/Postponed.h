#pragma once

#include "support/Error.h"

namespace kerf {

/// A step's function returns this if it has to wait for a claim. Its slot then serves other steps,
/// and it is called again once the claim is free.
struct Postponed : llvm::ErrorInfo<Postponed, llvm::StringError> {
  explicit Postponed(std::string claim)
      : ErrorInfo("another command has a claim", llvm::inconvertibleErrorCode()),
        claim(std::move(claim)) {}

  inline static char ID;
  std::string claim;
};

} // namespace kerf
