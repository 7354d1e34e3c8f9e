#pragma once

#include "steps/Jobserver.h"
#include "support/Journal.h"

#include <variant>

namespace kerf {

struct SupervisorOptions {
  /// The command's name. A message calls its fallback "the real NAME".
  llvm::StringRef name;
  /// The supervisor gives back the tokens that a child still holds when it ends. May be null.
  Jobserver *jobserver = nullptr;
  /// Whether another program can do the work if the child dies or reports a failure.
  bool hasFallback = false;
};

/// The caller is the child, and does the command's work. If no child could be started, the caller
/// does the work unsupervised, and nobody reads the journal.
struct DoWork {
  Journal journal;
};

/// The first child failed. The caller is a second one, and runs the fallback.
struct RunFallback {
  std::string failure;
};

/// The caller is the parent, which has cleaned up after its child and must now end as it did.
/// Interrupts stay blocked, so that none can cut the report short.
struct ChildEnded {
  /// The exit status, which is 1 if the child died.
  int status = 0;
  /// The interrupt that the caller must end by, or 0.
  int signal = 0;
  /// The error to report if the child died, and so could not report one itself.
  std::string message;
};

using SupervisorResult = std::variant<DoWork, RunFallback, ChildEnded>;

/// Forks, and like fork returns in each process: at once in a child, and in the parent once the
/// last child has ended. Call it before any thread starts.
SupervisorResult forkSupervised(const SupervisorOptions &options);

} // namespace kerf
