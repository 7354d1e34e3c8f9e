#pragma once

#include "index/Program.h"
#include "plan/Groups.h"

namespace kerf {

/// With this size, the programs that are started for each bucket take about a tenth of its time.
constexpr uint64_t linkBucketSize = 5000;

/// Forms the groups that a link's tasks compile: untied as far as `rules` allow, and packed into
/// buckets of `rules.largeWeight`.
Grouping formLinkGroups(Program &program, const Target &target, const GroupRules &rules);

/// Returns whether much of the program is functions that a table reaches, and that stay tied to
/// their kernels only until their LDS is laid out.
bool gainsFromLaidOutLds(const Index &index, const Target &target, const Grouping &grouping);

/// Returns why an OpenMP program has to be optimized whole, or nothing.
llvm::StringRef reasonForOneRegionGroup(const Index &index, const Target &target, bool partsAll);
/// Returns the buckets of an OpenMP program. Its entangled kernels share one, unless it `partsAll`.
Grouping formRegionGroups(const Index &index, const Target &target, uint64_t size, bool partsAll);

} // namespace kerf
