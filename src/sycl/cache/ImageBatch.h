// Intel's drivers run a tool on one image after another. These functions run it on all at once.

#pragma once

#include "jobs/JobSlots.h"
#include "sycl/cache/ImageCache.h"

namespace kerf::sycl {

struct BatchOptions {
  Cache &cache;
  /// If this is 0, there is a thread for each core that this process may use.
  unsigned threads = 0;
  /// The slots may be null.
  JobSlots *slots = nullptr;
};

/// Runs commands of the real `tool` in parallel, or takes their results from the cache. Returns all
/// their messages in order. After a failure, which gives the status, no more are started.
Expected<ProcessResult> runBatch(const ImageTool &tool,
                                 llvm::ArrayRef<std::vector<std::string>> commands,
                                 const BatchOptions &options);

/// Fills the cache for the calls that follow `call` in a link under the new offload driver, which
/// has the same options for each image of a table. `folder` belongs to that link. If this fails,
/// each call only has to do its own work.
Error workAhead(const ImageTool &tool, const CacheableCall &call, llvm::StringRef folder,
                const BatchOptions &options);

} // namespace kerf::sycl
