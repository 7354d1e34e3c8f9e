#pragma once

#include "target/Target.h"

namespace kerf {

std::unique_ptr<Target> createAMDGPUTarget(const llvm::Triple &triple);

} // namespace kerf
