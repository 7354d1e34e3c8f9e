#pragma once

#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <deque>
#include <mutex>
#include <optional>
#include <vector>

namespace kerf {

/// The cores that this process may be scheduled on. lld starts a thread for each.
unsigned visibleCores();

/// `requested`; or if that is 0, as many of the visible cores as the CPU quota of this process's
/// control groups can keep busy. `root` is the folder that has proc/ and sys/.
unsigned threadCount(unsigned requested, llvm::StringRef root = "");

/// Runs `work(0)` to `work(count - 1)`, each on a thread of its own, and waits for them all.
/// Worker 0 is the calling thread, which then also runs any that the system refused a thread.
/// Returns the error of the lowest thread that failed.
Error runThreads(unsigned count, llvm::function_ref<Error(unsigned thread)> work);

/// Tasks that each prefer one thread. A thread with none left takes the last of the longest queue.
class TaskQueues {
public:
  explicit TaskQueues(unsigned threads) : queues(threads) {}

  /// Only before the threads start.
  void add(unsigned thread, size_t task) { queues[thread].push_back(task); }
  std::optional<size_t> take(unsigned thread);
  /// Drops the tasks that have not started.
  void cancel();

private:
  std::mutex mutex;
  std::vector<std::deque<size_t>> queues;
};

} // namespace kerf
