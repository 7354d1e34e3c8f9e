#pragma once

#include "llvm/ADT/BitVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DataLayout.h"

#include <string>

namespace kerf::sycl {

/// A member of a struct, array or vector.
struct Element {
  llvm::Type *type;
  uint64_t offset;
};

bool isComposite(const llvm::Type &type);
/// Returns the members of a composite that starts at `offset`.
llvm::SmallVector<Element> elementsOf(llvm::Type &type, uint64_t offset,
                                      const llvm::DataLayout &layout);

/// A specialization constant's default value, as bytes. The front end may spell the value in
/// another type than the constant's own, with explicit padding, so only offsets relate the two.
class DefaultValue {
public:
  DefaultValue(const llvm::Constant &value, llvm::Type &type, const llvm::DataLayout &layout);

  /// Returns as many bytes as the constant's type has. Undefined bytes are zero.
  llvm::StringRef bytes() const { return contents; }
  /// Returns whether all the element's bytes are undefined, as padding is.
  bool isUndefined(Element element) const;
  llvm::Constant *read(Element element) const;

private:
  void write(const llvm::Constant &value, uint64_t offset);

  const llvm::DataLayout &layout;
  std::string contents;
  llvm::BitVector defined;
};

} // namespace kerf::sycl
