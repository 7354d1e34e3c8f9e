#pragma once

#include "index/Program.h"
#include "plan/Groups.h"

namespace kerf {

/// With this size, the programs that the portable engine starts for each bucket take about a tenth
/// of its time.
constexpr uint64_t linkBucketSize = 5000;

struct LinkGroupOptions {
  /// See `CompileOptions::bucketSize`.
  uint64_t bucketSize = linkBucketSize;
  bool isPortable = false;
  bool internalizesFunctions = false;
  /// This is false once untying has failed.
  bool mayUntie = true;
};

/// Forms the groups that a link's tasks compile: untied as far as the engine can, and packed.
Grouping formLinkGroups(Program &program, const Target &target, const LinkGroupOptions &options);

} // namespace kerf
