#pragma once

#include "text/TextModule.h"

#include "llvm/ADT/DenseMap.h"

namespace kerf {

/// Works out the sizes of types from their text, with each type at its natural alignment. Planning
/// only compares these with thresholds, so a type that kerf does not know may count as one word.
class TypeSizes {
public:
  struct Size {
    uint64_t bytes = 0, alignment = 1;
    /// It has a `target(...)` type within it, such as a named barrier.
    bool hasTargetType = false;
  };

  explicit TypeSizes(const TextModule &module);

  Size of(llvm::StringRef type) { return of(tokenize(type), 0); }

private:
  Size of(Tokens type, unsigned depth);
  Size ofNamed(llvm::StringRef spelling, unsigned depth);
  Size ofScalar(Tokens type) const;
  Size ofFields(Tokens fields, bool isPacked, unsigned depth);

  const TextModule &module;
  /// This maps an address space to the bits of its pointers.
  llvm::DenseMap<uint64_t, uint64_t> pointerBits;
  llvm::DenseMap<uint32_t, Size> named;
};

/// Returns the N of `addrspace(N)`, or 0 for an empty string.
uint32_t addressSpaceNumber(llvm::StringRef text);

} // namespace kerf
