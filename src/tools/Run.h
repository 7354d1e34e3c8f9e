#pragma once

#include "rewrite/Surroundings.h"
#include "steps/Executor.h"
#include "tools/Tool.h"

namespace kerf {

/// A command that runs a graph of steps has one of these, once its tool has begun its work.
struct Run {
  /// `subject` is the command's output. The timeline has started with the command.
  Run(Tool &tool, Timeline &timeline, llvm::StringRef subject);

  Surroundings surroundings() { return {tool.settings, cache, tool.journal(), history}; }
  /// Shows the tasks' progress, if standard error is a terminal.
  void showProgress();
  /// Prints what the stores have to say, and adds the command to the cache's totals.
  void conclude(bool isServed);

  Tool &tool;
  Cache cache;
  History history{cache};
  ExecutorOptions options;
};

void print(llvm::StringRef out, llvm::StringRef err);
/// Writes the stats and the trace, and prints the explanation, as far as they were asked for.
Error writeReports(Tool &tool, const Timeline &timeline);
/// Does the same for a command that is done by now, for which a report is no reason to fail.
void tryToWriteReports(Tool &tool, const Timeline &timeline);

} // namespace kerf
