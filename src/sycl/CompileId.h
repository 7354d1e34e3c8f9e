#pragma once

#include "support/Error.h"

namespace kerf::sycl {

/// What a front end's bitcode shows of the way in which that was run.
struct Traces {
  bool hasId = false;
  /// A `!srcloc` counts the bytes of all that the front end has read.
  bool hasSourceOffsets = false;
};

/// Makes `bitcode` what its writer would have written if its strings had `id` in the place of
/// `standIn`. Both are ids of a compile, as `findCompileIds` finds them. Any LLVM's bitcode will
/// do.
Expected<Traces> replaceCompileId(std::string &bitcode, llvm::StringRef standIn,
                                  llvm::StringRef id);

} // namespace kerf::sycl
