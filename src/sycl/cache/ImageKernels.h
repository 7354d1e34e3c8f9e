#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf::sycl {

/// Returns the names of the kernels in an image's file, as far as that is cheap to know.
std::vector<std::string> kernelsOfImage(llvm::StringRef path);

} // namespace kerf::sycl
