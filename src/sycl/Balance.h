#pragma once

#include "sycl/Categories.h"

namespace kerf::sycl {

/// The entry points of one image.
struct Bucket {
  Category entryPoints;
  /// Another bucket of its category has the device globals that may be in only one image.
  bool lacksImageScope = false;
};

/// Returns a bucket for each category, or several for a large one if the options ask for that.
std::vector<Bucket> formBuckets(const NativeProgram &program, std::vector<Category> categories,
                                const Options &options);

} // namespace kerf::sycl
