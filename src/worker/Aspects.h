#pragma once

#include "target/Task.h"

namespace llvm {
class Module;
} // namespace llvm

namespace kerf {

Aspects findAspects(const llvm::Module &module);

} // namespace kerf
