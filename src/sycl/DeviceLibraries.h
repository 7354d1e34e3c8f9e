#pragma once

#include "support/Error.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl {

/// Returns a mask with a bit for each fallback library that the runtime must link with the image.
uint32_t requiredLibraries(const llvm::Module &image);

/// The runtime picks one of two libraries of bfloat16 conversions, so both are written as images.
struct Bfloat16Library {
  llvm::StringLiteral file;
  bool isNative;
};
constexpr Bfloat16Library bfloat16Libraries[] = {
    {"libsycl-fallback-bfloat16.bc", false},
    {"libsycl-native-bfloat16.bc", true},
};

void printLibraryProperties(const llvm::Module &library, bool isNative, llvm::raw_ostream &stream);

} // namespace kerf::sycl
