#include "jobs/TaskGraph.h"

#include "support/Threads.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

using namespace llvm;

namespace kerf {

/// A task costs as much as this many instructions even if it is empty.
constexpr uint64_t taskOverhead = 50;
/// This many instructions are seconds of work, beside which a launch is cheap.
constexpr uint64_t worthALaunch = 50'000;

void TaskGraph::add(ArrayRef<Node> nodes) {
  std::scoped_lock lock(mutex);
  TaskId first = tasks.size();
  for (const Node &node : nodes) {
    for (uint32_t needed : node.needs)
      tasks[first + needed].followers.push_back(tasks.size());
    tasks.push_back({.waitingFor = static_cast<uint32_t>(node.needs.size()),
                     .weight = node.weight,
                     .pathAfter = node.laterWeight});
  }
  // Followers have higher numbers, so one pass from the end finds every path's length.
  for (TaskId id : reverse(seq<TaskId>(first, tasks.size()))) {
    Task &task = tasks[id];
    for (TaskId follower : task.followers)
      task.pathAfter = std::max(task.pathAfter, tasks[follower].pathAfter);
    task.pathAfter += task.weight + 1;
    if (task.waitingFor == 0)
      ready.emplace(task.pathAfter, id);
  }
  left += nodes.size();
  changed.notify_all();
}

void TaskGraph::cancel() {
  std::scoped_lock lock(mutex);
  failed = true;
  changed.notify_all();
}

void TaskGraph::markDone(TaskId task) {
  --left;
  for (TaskId follower : tasks[task].followers)
    if (--tasks[follower].waitingFor == 0)
      ready.emplace(tasks[follower].pathAfter, follower);
}

/// Batches shrink with the work that is left, so that the threads end together, but not below what
/// is worth a launch. Above all, each free thread gets its share.
std::vector<TaskId> TaskGraph::takeBatch() {
  unsigned freeThreads = threads - finishing;
  uint64_t wanted = std::min(std::max(unfinishedWeight / threads / 2, worthALaunch),
                             unfinishedWeight / freeThreads);
  std::vector<TaskId> batch;
  uint64_t weight = 0;
  do {
    batch.push_back(unfinished.top().second);
    unfinished.pop();
    weight += tasks[batch.back()].weight + taskOverhead;
  } while (weight < wanted && unfinished.size() >= freeThreads);
  unfinishedWeight -= weight;
  return batch;
}

Error TaskGraph::startNext(Lock &lock, unsigned thread, const Steps &steps) {
  TaskId task = ready.top().second;
  ready.pop();
  ++starting;
  lock.unlock();
  Expected<bool> isDone = steps.start(task, thread);
  lock.lock();
  --starting;
  if (!isDone)
    return isDone.takeError();
  if (*isDone) {
    markDone(task);
  } else if (inBatches) {
    unfinished.emplace(tasks[task].pathAfter, task);
    unfinishedWeight += tasks[task].weight + taskOverhead;
  } else {
    return finish(task, lock, thread, steps);
  }
  return Error::success();
}

Error TaskGraph::finish(ArrayRef<TaskId> batch, Lock &lock, unsigned thread, const Steps &steps) {
  ++finishing;
  lock.unlock();
  Error error = steps.finish(batch, thread);
  lock.lock();
  --finishing;
  if (error)
    return error;
  for (TaskId task : batch)
    markDone(task);
  return Error::success();
}

Error TaskGraph::work(unsigned thread, const Steps &steps) {
  Lock lock(mutex);
  while (true) {
    if (isOver() || !hasWork()) {
      lock.unlock();
      steps.rest();
      lock.lock();
      changed.wait(lock, [&] { return isOver() || hasWork(); });
      if (isOver())
        return Error::success();
    }
    if (Error error = hasBatch() ? finish(takeBatch(), lock, thread, steps)
                                 : startNext(lock, thread, steps)) {
      failed = true;
      changed.notify_all();
      lock.unlock();
      steps.rest();
      return error;
    }
    if (isOver() || hasWork())
      changed.notify_all();
  }
}

Error TaskGraph::run(unsigned threadCount, const Steps &steps) {
  threads = threadCount;
  return runThreads(threads, [&](unsigned thread) { return work(thread, steps); });
}

} // namespace kerf
