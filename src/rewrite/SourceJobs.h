#pragma once

#include "pause/FrontEnds.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// What the rewrites of one command's compilers share.
struct SourceJobs {
  /// Fails with `Declined` if a device job cannot be run in halves, or its clang is too old.
  static Expected<std::unique_ptr<SourceJobs>>
  create(const StepGraph &graph, const Scratch &scratch, const Surroundings &surroundings);

  const Surroundings surroundings;
  const Scratch &scratch;
  const FrontEnds frontEnds;
  /// This has the clang and what it loads, and an empty job.
  Toolchain toolchain;
  unsigned llvmVersion = 0;
  /// This is the digest of the toolchain's key. It is empty if the cache is off.
  std::string identity;
};

} // namespace kerf
