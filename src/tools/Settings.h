#pragma once

#include "compile/Options.h"
#include "support/Limits.h"
#include "tools/Tool.h"

namespace kerf {

/// What the commands that compile or cache take from KERF_* variables. Flags may then change it.
struct Settings {
  CacheOptions cache;
  /// 0 uses every core.
  unsigned threads = 0;
  /// 0 is what is available.
  uint64_t memory = 0;
  std::string launcher, workFolder;
  std::string statsFile, traceFile;
  /// Say why each unit missed the cache.
  bool explains = false;
  /// For the drop-in, whose input is never optimized yet.
  Optimization linkOptimization = Optimization::Whole;

  static Expected<Settings> fromEnvironment();

  /// These two are for a `tool` that has begun its work.
  CacheOptions cacheOptions(const Tool &tool) const {
    return {cache.folder, cache.sizeLimit, tool.journal()};
  }
  /// With this program as the worker, and progress shown if standard error is a terminal.
  CompileOptions compileOptions(const Tool &tool, llvm::StringRef output) const;
  /// And prints the explanation.
  Error writeReports(const Timeline &timeline, OutputFiles &output) const;
};

/// Bytes, or a number with K, M, G or T. An error speaks of `name`.
Expected<uint64_t> parseSize(llvm::StringRef text, llvm::StringRef name);

/// KERF_JOBS, or 0 if it is not set.
Expected<unsigned> threadsFromEnvironment();

} // namespace kerf
