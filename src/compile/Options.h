#pragma once

#include "plan/LinkGroups.h"
#include "settings/Settings.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// A compile's buckets start at this size. They need only one program each, where a link's need
/// two.
constexpr uint64_t sourceBucketSize = 1250;

struct CompileOptions {
  CodegenOptions codegen;
  Toolchain toolchain;
  /// A bucket has about this many instructions, and a group of this size is untied.
  uint64_t bucketSize = linkBucketSize;
  /// The optimizer is to see the whole module at once.
  bool optimizesWhole = false;
  /// OpenMP's kernels may be optimized apart, although their code then differs.
  bool partsRegions = false;
  /// If this is 0, every core is used.
  unsigned threads = 0;
  /// This is false if another program will report the back end's errors, lest they be seen twice.
  bool quotesErrors = true;
  /// The timeline is to say what ties each piece, which takes time to put into words.
  bool recordsTies = false;
  /// The pieces may go to other machines, which must then have the same tools.
  bool mayTravel = false;

  /// Takes what the user may set.
  static CompileOptions from(const Settings &settings, uint64_t bucketSize = linkBucketSize) {
    return {.bucketSize = settings.bucketSize.value_or(bucketSize),
            .partsRegions = settings.optimizesApart,
            .threads = settings.threads,
            .recordsTies = !settings.statsFile.empty(),
            .mayTravel = !settings.launcher.empty()};
  }

  /// Returns all the options that steer the optimizer and the back end, for keys.
  Record steering() const {
    Record record = codegen.toRecord();
    if (const std::optional<ClangJob> &job = toolchain.job)
      record.insert(record.end(), {pack(job->flags), job->endsInBitcode ? "bitcode" : ""});
    return record;
  }
};

} // namespace kerf
