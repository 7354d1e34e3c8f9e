#pragma once

#include "steps/Timeline.h"
#include "support/Journal.h"

namespace kerf {

/// Returns whether `path` stands for a folder that gets a file for each command.
bool isStatsFolder(llvm::StringRef path);

/// Reads the file that `--stats` or KERF_STATS wrote.
Expected<Timeline> loadStats(llvm::StringRef path);

/// Writes a timeline to `path`, or into it. If another process of the same command has written
/// there, such as the link of another architecture, the two are joined.
Error recordStats(llvm::StringRef path, Timeline timeline, const Journal &journal);

} // namespace kerf
