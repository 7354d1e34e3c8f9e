#pragma once

#include "llvm/IR/Module.h"

#include <set>

namespace kerf::sycl {

/// What an image asks of a device.
struct Requirements {
  std::set<uint32_t> aspects, fixedTargets, subGroupSizes;
  /// Of the aspects that came with a name.
  std::set<llvm::StringRef> aspectNames;
  llvm::StringRef jointMatrix, jointMatrixMad;
  llvm::SmallVector<uint64_t, 3> workGroupSize;
  std::optional<uint32_t> workGroupDimensions;

  static Requirements of(const llvm::Module &image, llvm::ArrayRef<llvm::Function *> entryPoints);

  /// False only if `target` is known, and lacks something.
  bool areMetBy(llvm::StringRef target) const;
};

} // namespace kerf::sycl
