#pragma once

#include "target/Target.h"

namespace kerf {

std::unique_ptr<Target> createAMDGPUTarget(llvm::StringRef triple, llvm::StringRef cpu);

std::string amdgpuDataLayout(llvm::StringRef triple);

} // namespace kerf
