#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl::esimd {

struct Half {
  std::unique_ptr<llvm::Module> module;
  ImageKind kind;
  std::vector<std::string> entryPoints;
};

/// Separates an image's ESIMD code from the rest, lowers it, and links the two back unless they are
/// to stay apart. The ESIMD half comes first. `image` must own its bodies and metadata.
Expected<llvm::SmallVector<Half, 2>> separateAndLower(std::unique_ptr<llvm::Module> image,
                                                      llvm::ArrayRef<std::string> entryPoints,
                                                      const Options &options);

} // namespace kerf::sycl::esimd
