#pragma once

#include "sycl/PropertySet.h"
#include "sycl/Requirements.h"
#include "sycl/SpecConstants.h"

namespace kerf::sycl {

/// A finished image, and all that its properties are made from.
struct Image {
  const llvm::Module &module;
  const Options &options;
  llvm::ArrayRef<llvm::Function *> entryPoints;
  llvm::ArrayRef<SpecConstant> specConstants;
  Requirements requirements;
  bool hasDefaultValues = false;
  ImageKind kind = ImageKind::Sycl;
  /// This is the target of the table that the properties are written for.
  llvm::StringRef target;
};

/// Writes every set that applies.
void printProperties(const Image &image, llvm::raw_ostream &stream);

} // namespace kerf::sycl
