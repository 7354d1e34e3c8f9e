// The per-image cache. A SYCL link runs llvm-spirv, opencl-aot or ocloc once for each image, and
// after an edit most images are the same as before:
//
//   recognize the command line -> hash what the result depends on -> replay it, or run and keep it
//
// Only a call that is known to turn one image into one file is cached. Any other, even one with a
// single unknown option, is left to the real tool.

#pragma once

#include "cache/Cache.h"
#include "process/Process.h"
#include "sycl/cache/ImageTool.h"

namespace kerf::sycl {

struct CacheableCall {
  /// The real tool's path, and its arguments.
  std::vector<std::string> command;
  ImageCall image;
  Key key;
  /// The key and the stored output have placeholders for these ids.
  HiddenIds hidden;
  bool translates = false;
};

/// Returns nothing if `command`, which runs the real `tool`, must not be cached.
std::optional<CacheableCall> asCacheableCall(const ImageTool &tool,
                                             llvm::ArrayRef<std::string> command);

/// Returns what an earlier run of `call` wrote and printed, if the cache has it.
std::optional<ToolResult> loadEarlierRun(const Cache &cache, const CacheableCall &call);

/// Runs the real tool, and stores its result if it succeeds and writes its output. The caller trims
/// the cache.
Expected<ProcessResult> runAndStore(Cache &cache, const CacheableCall &call);

} // namespace kerf::sycl
