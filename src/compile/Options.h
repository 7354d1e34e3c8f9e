#pragma once

#include "plan/LinkGroups.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// How much of a program the optimizer sees at once.
enum class Optimization : uint8_t { None, Whole, Groups };

/// A compile's buckets start at this size. They need only one program each, where a link's need
/// two.
constexpr uint64_t sourceBucketSize = 2500;

struct CompileOptions {
  CodegenOptions codegen;
  Optimization optimization = Optimization::None;
  Toolchain toolchain;
  /// A bucket has about this many instructions, and a group of this size is untied.
  uint64_t bucketSize = linkBucketSize;
  /// A compile's buckets are made larger if their copies of shared functions would cost too much.
  bool bucketsMayGrow = true;
  /// If this is 0, every core is used.
  unsigned threads = 0;
  /// This machine's workers may use this many bytes together. If it is 0, they may use what is
  /// available.
  uint64_t memory = 0;
  /// This is false if another program will report the back end's errors, lest they be seen twice.
  bool quotesErrors = true;
  /// The timeline is to say what ties each piece, which takes time to put into words.
  bool recordsTies = false;

  /// Returns all the options that steer the optimizer and the back end, for keys.
  Record steering() const {
    Record record = codegen.toRecord();
    if (job())
      record.insert(record.end(), {pack(job()->flags), job()->endsInBitcode ? "bitcode" : ""});
    return record;
  }
  /// Returns the device job whose front end has made the module, or null if none has.
  const ClangJob *job() const { return toolchain.job ? &*toolchain.job : nullptr; }
};

} // namespace kerf
