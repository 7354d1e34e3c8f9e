#pragma once

#include "llvm/IR/Module.h"

#include <map>
#include <set>

namespace kerf::sycl {

/// What an image asks of a device.
struct Requirements {
  /// Maps each aspect's number to its name. Targets list aspects only by name, so an aspect without
  /// a name matches no known target.
  std::map<uint32_t, llvm::StringRef> aspects;
  std::set<uint32_t> fixedTargets, subGroupSizes;
  llvm::StringRef jointMatrix, jointMatrixMad;
  llvm::SmallVector<uint64_t, 3> workGroupSize;
  std::optional<uint32_t> workGroupDimensions;

  static Requirements of(const llvm::Module &image, llvm::ArrayRef<llvm::Function *> entryPoints);

  /// Returns false only if `target` is known and lacks something that the image needs.
  bool areMetBy(llvm::StringRef target) const;
};

} // namespace kerf::sycl
