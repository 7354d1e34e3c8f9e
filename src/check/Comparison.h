#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

struct Comparison {
  /// There is a line for each kernel that is not known to be the same, and a last one for all.
  std::vector<std::string> lines;
  /// A kernel has fewer waves, more scratch or more LDS, or only one side has it.
  bool isWorse = false;
};

/// Compares the kernels in an output of kerf's with those in the plain command's.
Comparison compareKernels(llvm::StringRef plain, llvm::StringRef kerfs);

} // namespace kerf
