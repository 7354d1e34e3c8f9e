#pragma once

#include "jobs/JobSlots.h"
#include "worker/WorkerProcess.h"

#include <atomic>
#include <list>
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

/// The pool holds this machine's workers: no more than the threads, the slots and the memory
/// budget allow, and always at least one. Each but the first holds a slot for as long as it
/// exists.
class WorkerPool {
public:
  WorkerPool(const WorkerSetup &setup, const PoolLimits &limits);
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Waits until a job that needs `memory` may start, and runs it. Once cancelled, does nothing.
  Error run(uint64_t memory, llvm::function_ref<Error(WorkerProcess &)> job);
  /// A thread that has run out of work calls this, to give back the slots that no other is waiting
  /// for.
  void rest();
  void cancel();

private:
  struct Worker {
    explicit Worker(const WorkerSetup &setup) : process(setup) {}

    WorkerProcess process;
    /// This is the most that the worker has needed, since a process seldom shrinks.
    uint64_t memory = 0;
  };
  using Workers = std::list<Worker>;

  std::optional<Workers::iterator> acquire(uint64_t memory);
  bool fits(uint64_t memory) const;
  void retireOne();
  void wake() const;
  void sleep(bool wantsSlot) const;

  const WorkerSetup &setup;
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
  /// The last idle worker is used first.
  Workers busy, idle;
  bool cancelled = false;
};

} // namespace kerf
