#pragma once

#include "ir/NativeProgram.h"
#include "sycl/Options.h"

namespace kerf::sycl {

/// A category lists the entry points of one image, in module order.
using Category = std::vector<SymbolId>;

/// Returns the categories in the order of their images. There is always at least one, though it may
/// be empty.
std::vector<Category> categorizeEntryPoints(const NativeProgram &program, const Options &options);

/// Fails if the entry points of two categories reach a device global that is declared to have image
/// scope, because each image would use a copy of its own.
Error checkImageScope(const NativeProgram &program, llvm::ArrayRef<Category> categories);

} // namespace kerf::sycl
