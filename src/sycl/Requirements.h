#pragma once

#include "llvm/IR/Module.h"

#include <map>
#include <set>

namespace kerf::sycl {

/// What an image asks of a device.
struct Requirements {
  /// Their names, by number. Targets list only names, so none has an aspect that came without one.
  std::map<uint32_t, llvm::StringRef> aspects;
  std::set<uint32_t> fixedTargets, subGroupSizes;
  llvm::StringRef jointMatrix, jointMatrixMad;
  llvm::SmallVector<uint64_t, 3> workGroupSize;
  std::optional<uint32_t> workGroupDimensions;

  static Requirements of(const llvm::Module &image, llvm::ArrayRef<llvm::Function *> entryPoints);

  /// False only if `target` is known, and lacks something.
  bool areMetBy(llvm::StringRef target) const;
};

} // namespace kerf::sycl
