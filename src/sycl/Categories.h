#pragma once

#include "ir/NativeProgram.h"
#include "sycl/Options.h"

namespace kerf::sycl {

/// The entry points of one image, in module order.
using Category = std::vector<SymbolId>;

/// In the order of the images. There is always at least one category, which may be empty.
std::vector<Category> categorizeEntryPoints(const NativeProgram &program, const Options &options);

/// Fails if the entry points of two categories reach a device global that is declared to have image
/// scope: each image would use a copy of its own.
Error checkImageScope(const NativeProgram &program, llvm::ArrayRef<Category> categories);

} // namespace kerf::sycl
