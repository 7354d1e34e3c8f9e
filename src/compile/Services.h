#pragma once

#include "cache/Cache.h"
#include "compile/Timeline.h"
#include "jobs/JobSlots.h"
#include "jobs/Launcher.h"

namespace kerf {

/// What a compilation works with, as opposed to what it is asked for. None of it changes the
/// result.
struct Services {
  Cache &cache;
  Timeline &timeline;
  /// These words start the own toolchain; or, with a path after them, `serveBatch`.
  std::vector<std::string> workerCommand;
  /// The slots limit this machine's workers further. They may be null.
  JobSlots *slots = nullptr;
  /// The launcher runs the tasks on other machines. It may be null.
  std::unique_ptr<Launcher> launcher;
  Journal journal;
  /// It is called from any thread, one call at a time, and may be empty.
  std::function<void(size_t done, size_t tasks)> progress;
};

} // namespace kerf
