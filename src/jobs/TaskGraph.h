#pragma once

#include "support/Error.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <condition_variable>
#include <mutex>
#include <queue>

namespace kerf {

/// Tasks are numbered from 0, in the order in which they are added.
using TaskId = uint32_t;

/// Runs tasks after those that they need, on several threads. A running task may add more. Of the
/// tasks that are ready, the one with the longest path of work after it goes first.
class TaskGraph {
public:
  struct Node {
    /// These are the places of earlier nodes of the same call to `add`.
    llvm::SmallVector<uint32_t, 2> needs;
    /// The weight is in instructions.
    uint64_t weight = 0;
    /// Nodes with a path of this weight will be added once this one is done.
    uint64_t laterWeight = 0;
  };

  /// Each of these is called from several threads, and is told which.
  struct Steps {
    /// Is called once for each task, and returns true if that has finished the task.
    llvm::function_ref<Expected<bool>(TaskId task, unsigned thread)> start;
    /// Finishes the other tasks.
    llvm::function_ref<Error(llvm::ArrayRef<TaskId> batch, unsigned thread)> finish;
    /// Is called when a thread has nothing to do, for now or for good.
    llvm::function_ref<void()> rest;
  };

  /// Without `inBatches`, a batch is one task.
  explicit TaskGraph(bool inBatches) : inBatches(inBatches) {}

  void add(llvm::ArrayRef<Node> nodes);
  /// Returns once all tasks are finished, or one has failed.
  Error run(unsigned threadCount, const Steps &steps);
  /// Lets no more tasks start, as if one had failed.
  void cancel();

private:
  struct Task {
    llvm::SmallVector<TaskId, 2> followers;
    uint32_t waitingFor = 0;
    uint64_t weight = 0, pathAfter = 0;
  };
  /// The tasks are ordered by the length of the path of work that starts with each.
  using Queue = std::priority_queue<std::pair<uint64_t, TaskId>>;
  using Lock = std::unique_lock<std::mutex>;

  /// Batches wait for the tasks that are starting, which are quick, and may add to them.
  bool hasBatch() const { return !unfinished.empty() && ready.empty() && starting == 0; }
  bool hasWork() const { return !ready.empty() || hasBatch(); }
  bool isOver() const { return failed || left == 0; }
  void markDone(TaskId task);
  std::vector<TaskId> takeBatch();
  Error startNext(Lock &lock, unsigned thread, const Steps &steps);
  Error finish(llvm::ArrayRef<TaskId> batch, Lock &lock, unsigned thread, const Steps &steps);
  Error work(unsigned thread, const Steps &steps);

  bool inBatches;
  unsigned threads = 1;

  std::mutex mutex;
  std::condition_variable changed;
  std::vector<Task> tasks;
  /// The first are to be started, and the second to be put in batches.
  Queue ready, unfinished;
  uint64_t unfinishedWeight = 0;
  /// These count the threads that are in each step.
  unsigned starting = 0, finishing = 0;
  size_t left = 0;
  bool failed = false;
};

} // namespace kerf
