#pragma once

#include "compile/Options.h"
#include "support/OutputFiles.h"

namespace kerf {

/// What the commands that compile or cache take from KERF_* variables. Flags may then change it.
struct Settings {
  CacheOptions cache;
  /// 0 uses every core.
  unsigned threads = 0;
  std::string statsFile, traceFile;
  /// For the drop-in, whose input is never optimized yet.
  Optimization linkOptimization = Optimization::Whole;

  static Expected<Settings> fromEnvironment();

  /// With this program as the worker, and progress shown if standard error is a terminal.
  CompileOptions compileOptions() const;
  Error writeReports(const Timeline &timeline, OutputFiles &output) const;
};

constexpr unsigned maxThreads = 1024;

/// KERF_JOBS, or 0 if it is not set.
Expected<unsigned> threadsFromEnvironment();

} // namespace kerf
