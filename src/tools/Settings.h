#pragma once

#include "compile/Options.h"
#include "support/OutputFiles.h"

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
  /// For the drop-in, whose input is never optimized yet.
  Optimization linkOptimization = Optimization::Whole;

  static Expected<Settings> fromEnvironment();

  /// With this program as the worker, and progress shown if standard error is a terminal. Call it
  /// once: it joins the build's jobserver. `warn` gets what must not be cached.
  CompileOptions compileOptions(llvm::StringRef output, WarningHandler warn) const;
  Error writeReports(const Timeline &timeline, OutputFiles &output) const;
};

constexpr unsigned maxThreads = 1024;

/// Bytes, or a number with K, M, G or T. An error speaks of `name`.
Expected<uint64_t> parseSize(llvm::StringRef text, llvm::StringRef name);

/// KERF_JOBS, or 0 if it is not set.
Expected<unsigned> threadsFromEnvironment();

} // namespace kerf
