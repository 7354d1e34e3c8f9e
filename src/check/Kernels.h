#pragma once

#include "check/Image.h"

namespace kerf {

/// What a code object says of a kernel, in the metadata and in the descriptor.
struct KernelFacts {
  /// This is nothing for a processor that kerf does not know.
  std::optional<unsigned> waves;
  uint64_t vgprs = 0, agprs = 0, sgprs = 0, vgprSpills = 0, sgprSpills = 0, scratch = 0, lds = 0;
  bool hasDynamicStack = false;
  /// The code may call a function that it does not name.
  bool mayCallIndirectly = false;
  /// These are the other fields of the metadata and of the descriptor, to be compared as they are.
  std::string metadata, descriptor;
  /// From LLVM 22 a private kernel has no symbols, and so no entry that could be found.
  std::optional<uint64_t> entry;
};

struct Kernels {
  /// This is the processor with its modes, as `--offload-arch` has it.
  std::string architecture;
  std::map<std::string, KernelFacts> byName;
};

Expected<Kernels> readKernels(const Image &image);

} // namespace kerf
