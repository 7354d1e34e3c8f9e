#pragma once

#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <deque>
#include <mutex>
#include <optional>
#include <pthread.h>
#include <vector>

namespace kerf {

/// Returns how many cores this process may be scheduled on. lld starts a thread for each.
unsigned visibleCores();

/// Returns `requested`, unless it is 0. Then returns as many of the visible cores as the CPU quota
/// of this process's control groups can keep busy. `root` is the folder that has proc/ and sys/.
unsigned threadCount(unsigned requested, llvm::StringRef root = "");

/// The destructor waits for the thread to end.
class Thread {
public:
  explicit Thread(std::function<void()> given);
  Thread(const Thread &) = delete;
  Thread &operator=(const Thread &) = delete;
  ~Thread();

  /// The system may have refused the thread, where `llvm::thread` would end the process.
  bool hasStarted() const { return handle.has_value(); }

private:
  std::function<void()> work;
  std::optional<pthread_t> handle;
};

/// Runs `work(0)` to `work(count - 1)`, each on a thread of its own, and waits for them all. The
/// calling thread runs `work(0)`, and then any call for which the system refused a thread. Returns
/// the error of the lowest-numbered call that failed.
Error runThreads(unsigned count, llvm::function_ref<Error(unsigned thread)> work);

/// Shares out numbered items, each of which prefers one thread. A thread whose queue is empty takes
/// the last item of the longest queue.
class TaskQueues {
public:
  explicit TaskQueues(unsigned threads) : queues(threads) {}

  /// Items may be added only before the threads start.
  void add(unsigned thread, size_t task) { queues[thread].push_back(task); }
  std::optional<size_t> take(unsigned thread);
  /// Drops the items that no thread has taken yet.
  void cancel();

private:
  std::mutex mutex;
  std::vector<std::deque<size_t>> queues;
};

} // namespace kerf
