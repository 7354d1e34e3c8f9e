#pragma once

#include "compile/Misses.h"
#include "compile/Options.h"
#include "compile/Services.h"
#include "jobs/TaskGraph.h"
#include "worker/Worker.h"
#include "worker/WorkerPool.h"

#include <deque>

namespace kerf {

struct Task {
  /// These are the places of earlier tasks of the same call to `TaskRunner::add`.
  llvm::SmallVector<uint32_t, 2> needs;
  /// The task was added only once these were done. The runner adds its needs, or its origin.
  llvm::SmallVector<TaskId, 2> after;
  /// Tasks with a chain of this many instructions will be added once this one is done.
  uint64_t workAfter = 0;
  /// A task without a record asks nothing of a worker, and only takes a step in kerf's own process.
  std::optional<Timeline::Task> record;
  /// Explanations call the request's callees by the names that this gives. It may be null.
  const Renaming *renaming = nullptr;
  /// Is called once the needed tasks are done. Returns the request, or nothing if there is none.
  std::function<Expected<std::optional<TaskRequest>>(TaskId self)> prepare;
  /// Is called with the result of the request, whether that comes from the cache or from a worker.
  std::function<Error(TaskId self, TaskResult)> accept;
};

/// Makes a task that calls `step` once the tasks that it `needs` are done.
Task makeStep(llvm::SmallVector<uint32_t, 2> needs, std::function<Error(TaskId self)> step);

/// Gets the result of each task of a compilation: from the cache, from this machine's one pool of
/// workers, or through the launcher.
class TaskRunner {
public:
  TaskRunner(const CompileOptions &options, Services &services);

  /// May be called before `run`, and from a running task, which is then the `origin`.
  void add(std::vector<Task> tasks, std::optional<TaskId> origin = std::nullopt);
  /// Says before `run` that up to so many more tasks will be added, which may need more threads.
  void expect(uint64_t tasks) { expected += tasks; }
  /// Runs all tasks, and adds their records to the timeline.
  Error run();
  /// Has a worker of this machine answer one request at once, and caches nothing.
  Expected<TaskResult> runNow(const TaskRequest &request, uint64_t instructions);

private:
  struct State {
    Task task;
    /// The request is kept from a miss in the cache until the task is done, and so is the note.
    Record request;
    MissExplainer::Note note;
  };

  State &stateOf(TaskId task);
  Key keyOf(const Record &request) const { return Key(commonKey).addList(request); }
  Expected<bool> lookUp(TaskId task, unsigned thread);
  std::optional<TaskResult> runOnWorker(const Record &request, uint64_t instructions,
                                        llvm::function_ref<void()> started);
  Error deliver(TaskId task, TaskResult result);
  Error runHere(TaskId task, unsigned thread);
  Error runBatch(llvm::ArrayRef<TaskId> batch, unsigned thread);
  void recordTasks();

  Services &services;
  unsigned threads;
  WorkerSetup setup;
  WorkerPool workers;
  /// The keys of pieces have only its digest, so this tells whether the tools are still the same.
  Key toolsKey;
  /// Working out this digest reads the tools, unless the cache remembers it.
  std::string toolsIdentity;
  MissExplainer explainer;
  Key commonKey{"unit"};
  TaskGraph graph;

  std::mutex mutex;
  std::deque<State> states;
  size_t requests = 0, answered = 0;
  uint64_t expected = 0;
};

} // namespace kerf
