#pragma once

#include "jobs/JobSlots.h"

#include "llvm/ADT/STLFunctionalExtras.h"

#include <atomic>
#include <cstdint>
#include <mutex>

namespace kerf {

/// Returns the most memory that one process is expected to need for a task.
uint64_t estimateMemory(uint64_t instructions, uint64_t requestBytes);

struct PoolLimits {
  unsigned workers = 1;
  /// The workers may use this many bytes together. If it is 0, they may use what is available.
  uint64_t memory = 0;
  /// The slots may be null.
  JobSlots *slots = nullptr;
};

/// The pool limits the tasks that this machine runs at once: no more than the threads, the slots
/// and the memory budget allow, and always at least one. Each worker but the first holds a slot,
/// which it keeps from one task to the next.
class WorkerPool {
public:
  explicit WorkerPool(const PoolLimits &limits);
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Waits until a job that needs `memory` may start, and runs it. Once cancelled, does nothing.
  void run(uint64_t memory, llvm::function_ref<void()> job);
  /// A thread that has run out of work calls this, to give back the slots that no other is waiting
  /// for.
  void rest();
  void cancel();

private:
  bool acquire(uint64_t memory);
  bool fits(uint64_t memory) const;
  void retireOne();
  void wake() const;
  void sleep(bool wantsSlot) const;

  JobSlots *slots;
  unsigned mostWorkers;
  uint64_t budget;
  /// The budget is the machine's, and not one that the user gave this command.
  bool sharesBudget;
  /// This descriptor is readable once a worker has come free. A condition variable cannot wait for
  /// a pipe as well.
  int changed;

  /// This is held by the one thread that is next, so that small jobs do not starve a large one.
  std::mutex turn;
  std::atomic<size_t> waiting = 0;
  std::mutex mutex;
  unsigned busy = 0, idle = 0;
  uint64_t memoryInUse = 0;
  bool cancelled = false;
};

} // namespace kerf
