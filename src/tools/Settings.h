#pragma once

#include "compile/Options.h"
#include "compile/Services.h"
#include "support/Limits.h"
#include "tools/Tool.h"

namespace kerf {

/// The commands that compile or cache take these from KERF_* variables. Flags may then change them.
struct Settings {
  CacheOptions cache;
  /// If this is 0, there is a thread for each core that this process may use.
  unsigned threads = 0;
  /// If this is 0, the workers may use the memory that is available.
  uint64_t memory = 0;
  std::string launcher, workFolder;
  std::string statsFile, traceFile;
  /// The command is to say why each unit missed the cache.
  bool explains = false;
  Optimization linkOptimization = Optimization::Groups;
  std::optional<uint64_t> bucketSize;
  /// This says whether the user wants balanced SYCL images.
  std::optional<bool> balancesImages;

  static Expected<Settings> fromEnvironment();

  /// This and `services` need a `tool` that has begun its work.
  CacheOptions cacheOptions(const Tool &tool) const {
    return {cache.folder, cache.sizeLimit, tool.journal()};
  }
  CompileOptions compileOptions() const {
    return {.bucketSize = bucketSize.value_or(linkBucketSize),
            .threads = threads,
            .memory = memory,
            .recordsTies = !statsFile.empty()};
  }
  /// The services run this program as the worker, and show progress if standard error is a
  /// terminal.
  Services services(Tool &tool, llvm::StringRef output, Cache &cache, Timeline &timeline) const;

  /// Writes the stats and the trace, and prints the explanation, as far as they were asked for.
  /// The trace is left for the caller to commit.
  Error writeReports(const Timeline &timeline, Tool &tool) const;
};

/// Takes bytes, or a number with K, M, G or T. An error speaks of `name`.
Expected<uint64_t> parseSize(llvm::StringRef text, llvm::StringRef name);

/// Reads the file that `--stats` or KERF_STATS wrote.
Expected<Timeline> loadStats(llvm::StringRef path);
/// Returns KERF_JOBS, or 0 if it is not set.
Expected<unsigned> threadsFromEnvironment();

} // namespace kerf
