#pragma once

#include "compile/Pipeline.h"

namespace kerf {

/// As `compileAMDGPU`, but runs the link-time optimizer first if `options.optimization` asks.
Expected<std::string> buildAMDGPU(llvm::MemoryBufferRef input, const CompileOptions &options,
                                  Cache &cache, Timeline &timeline);

/// The same for `compileNVPTX`.
Expected<std::vector<std::string>> buildNVPTX(llvm::MemoryBufferRef input, const std::string &ptxas,
                                              const CompileOptions &options, Cache &cache,
                                              Timeline &timeline);

} // namespace kerf
