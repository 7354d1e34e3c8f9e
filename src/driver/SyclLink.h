#pragma once

#include "compile/Timeline.h"
#include "driver/Jobs.h"
#include "sycl/cache/ImageBatch.h"

namespace kerf {

/// A SYCL link through `kerf COMPILER` sets this for the drop-ins. If they are to work ahead, its
/// value is a folder for that.
constexpr char syclLinkVariable[] = "KERF_SYCL_LINK";

struct SyclLinkOptions {
  const Scratch &scratch;
  Journal journal;
  Cache &cache;
  /// If this is 0, there is a thread for each core that this process may use.
  unsigned threads = 0;
  /// The driver is to decide on colours as it would on a terminal.
  bool isOnTerminal = false;
  /// Returns the slots, which may be null. It is called only once there are images to compile.
  llvm::function_ref<JobSlots *()> slots;
  Timeline &timeline;
};

/// Runs the jobs of a SYCL command, with kerf's post-link, and each tool on all images at once.
/// Even the host's linker reads what kerf has made, so any failure is an `Error`.
Expected<ProcessResult> runSyclLink(llvm::ArrayRef<std::string> command,
                                    const SyclLinkOptions &options);

} // namespace kerf
