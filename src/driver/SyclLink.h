#pragma once

#include "driver/Jobs.h"
#include "sycl/cache/ImageBatch.h"

namespace kerf {

struct SyclLinkOptions {
  const Scratch &scratch;
  Cache &cache;
  /// If this is 0, there is a thread for each core that this process may use.
  unsigned threads = 0;
  /// Returns the slots, which may be null. It is called only once there are images to compile.
  llvm::function_ref<JobSlots *()> slots;
  /// Is told that a step of the link has ended.
  llvm::function_ref<void(llvm::StringRef)> endPhase;
};

/// Runs the jobs of a SYCL command, with kerf's post-link, and each tool on all images at once. The
/// result may be the failure of a compiler or of the host's linker. Any other is an error.
Expected<ProcessResult> runSyclLink(llvm::ArrayRef<std::string> command,
                                    const SyclLinkOptions &options);

} // namespace kerf
