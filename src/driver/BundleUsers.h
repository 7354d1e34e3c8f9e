#pragma once

#include "steps/Job.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace kerf {

/// Returns the file name of the first input of a SYCL link that calls `get_kernel_bundle` for
/// chosen kernels, or nothing. The jobs that compile the link's own sources must have run.
std::string findUserOfBundles(llvm::ArrayRef<Job> jobs);

} // namespace kerf
