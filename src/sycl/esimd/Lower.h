#pragma once

#include "sycl/Options.h"

#include "llvm/IR/Module.h"

namespace kerf::sycl::esimd {

/// Brings a module of ESIMD code to the form that Intel's vector compiler takes.
Error lower(llvm::Module &module, const EsimdOptions &options);

} // namespace kerf::sycl::esimd
