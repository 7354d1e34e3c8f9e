#pragma once

#include "worker/WorkerProcess.h"

#include <list>
#include <mutex>

namespace kerf {

/// The most memory that a worker is expected to need for a unit.
uint64_t estimateMemory(uint64_t instructions, uint64_t requestBytes, bool runsPtxas);

/// This machine's workers: no more than the threads, the jobserver and the memory budget allow, and
/// always at least one. Each but the first holds a token for as long as it exists.
class WorkerPool {
public:
  WorkerPool(const CompileOptions &options, unsigned mostWorkers);
  WorkerPool(const WorkerPool &) = delete;
  WorkerPool &operator=(const WorkerPool &) = delete;
  ~WorkerPool();

  /// Waits until a job that needs `memory` may start, and runs it. Once cancelled, does nothing.
  Error run(uint64_t memory, llvm::function_ref<Error(WorkerProcess &)> job);
  /// For a thread that has run out of work: gives back the tokens that no other is waiting for.
  void rest();
  void cancel();

private:
  struct Worker {
    explicit Worker(const CompileOptions &options) : process(options) {}

    WorkerProcess process;
    /// The most that it has needed, since a process seldom shrinks.
    uint64_t memory = 0;
  };
  using Workers = std::list<Worker>;

  std::optional<Workers::iterator> acquire(uint64_t memory);
  bool fits(uint64_t memory) const;
  void retireOne();
  void wake() const;
  void sleep(bool wantsToken) const;

  const CompileOptions &options;
  unsigned mostWorkers;
  uint64_t budget;
  /// Is readable once a worker has come free. A condition variable cannot wait for a pipe as well.
  int changed;

  /// Held by the one thread that is next, so that small jobs do not starve a large one.
  std::mutex turn;
  std::atomic<size_t> waiting = 0;
  std::mutex mutex;
  /// The last idle one is used first.
  Workers busy, idle;
  bool cancelled = false;
};

} // namespace kerf
