// A front end that several sources share reads this text, under a name of no file:
//
//   // kerf
//   #if __has_include("/kerf.mark.0")      Each mark shows in the log how far it has come.
//   #endif
//   #include "common.cuh"
//   #if __has_include("/kerf.mark.1")      It pauses before this line.
//   #endif
//   #line 1 "norm.cu"
//   ...
//
// It also has a `-cuid` and a target of no source. Its results get the source's own afterwards.

#pragma once

#include "pause/Opening.h"
#include "steps/Job.h"
#include "store/Cache.h"
#include "store/Lookups.h"
#include "support/Error.h"

namespace kerf {

/// Returns why the job's flags might record its source in a way that kerf does not know, or
/// nothing.
std::string findObstacleToSharing(llvm::ArrayRef<Flag> flags);
/// Returns the job as it is the same for all sources of its folder.
Job asSharedJob(const Job &job);

/// Returns the lines for the includes from the one at `first` on.
std::string writeIncludes(llvm::ArrayRef<std::string> names, size_t first);
/// Returns the lines that follow so many includes, and that come before the source.
std::string writeHandOver(size_t includes, llvm::StringRef source);

/// Returns why a run that began with the includes taken from `opening` may differ from the source's
/// own, or nothing. The cache keeps the contents that have passed, so each is searched once.
std::string findDifference(const Opening &opening, llvm::ArrayRef<Flag> flags,
                           llvm::ArrayRef<Lookup> lookups, Cache &cache);

/// Each of these turns what the shared job has made into what `job` would have, or fails.
Error renameModule(std::string &module, const Job &job);
Error renameMessages(std::string &messages, const Job &job, const Opening &opening);
Error renameDependencies(const Job &job, const Opening &opening, llvm::ArrayRef<Lookup> lookups);

} // namespace kerf
