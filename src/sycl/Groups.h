#pragma once

#include "ir/Index.h"
#include "sycl/Options.h"

namespace kerf::sycl {

/// The entry points of one image, in module order.
using Group = std::vector<SymbolId>;

/// In the order of the images. There is always at least one group, which may be empty.
std::vector<Group> groupEntryPoints(const Index &index, const Options &options);

/// Fails if the entry points of two groups reach a device global that is declared to have image
/// scope: each image would use a copy of its own.
Error checkImageScope(const Index &index, llvm::ArrayRef<Group> groups);

} // namespace kerf::sycl
