#pragma once

#include "store/Folder.h"
#include "support/Journal.h"

namespace kerf {

/// Takes note of what a command has `stored`, and evicts the least recently used entries if they no
/// longer fit in `limit` bytes.
void keepWithin(const std::string &folder, uint64_t limit, Usage stored, const Journal &journal);
/// Evicts likewise, but by the number of entries, and at most every 30 seconds.
void keepFewerThan(const std::string &folder, uint64_t entries);
/// Is called when entries are removed in any other way.
void forgetUsage(const std::string &folder);

} // namespace kerf
