#pragma once

#include "support/Error.h"

#include <map>
#include <string>

namespace kerf {

struct CubinKernel {
  /// So many of its warps fit on one multiprocessor, by their registers.
  uint64_t warps = 0;
  uint64_t registers = 0, stack = 0, shared = 0;
  /// This has its instructions and its own constants, and those of all that it calls.
  std::string code;
};

/// What ptxas or nvlink has made for one processor, with nothing in it that depends on the order of
/// its sections and symbols.
struct Cubin {
  std::string architecture;
  std::map<std::string, CubinKernel> kernels;
  /// Instructions name the module's constants and variables by their offsets in a few banks, which
  /// this describes.
  std::string banks;

  static Expected<Cubin> read(llvm::StringRef bytes);
};

/// Returns whether an ELF file is for an NVIDIA GPU.
bool isCubin(llvm::StringRef file);

} // namespace kerf
