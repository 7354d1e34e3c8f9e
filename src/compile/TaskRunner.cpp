#include "compile/TaskRunner.h"

#include "support/Demangle.h"
#include "support/Headroom.h"
#include "support/Path.h"
#include "support/Threads.h"
#include "worker/Batch.h"

using namespace llvm;

namespace kerf {

Task makeStep(SmallVector<uint32_t, 2> needs, std::function<Error(TaskId)> step) {
  return {.needs = std::move(needs),
          .prepare = [step = std::move(step)](TaskId self) -> Expected<std::optional<TaskRequest>> {
            if (Error error = step(self))
              return error;
            return std::nullopt;
          }};
}

/// With a launcher, the threads count other machines' cores.
static PoolLimits limitsOf(const CompileOptions &options, const Services &services) {
  unsigned threads = threadCount(options.threads);
  return {services.launcher ? std::min(threads, threadCount(0)) : threads, options.memory,
          services.slots};
}

TaskRunner::TaskRunner(const CompileOptions &options, Services &services)
    : services(services),
      threads(services.launcher ? services.launcher->lanes() : threadCount(options.threads)),
      setup{options.codegen, options.quotesErrors, options.toolchain},
      workers(limitsOf(options, services)), toolsKey(options.toolchain.key()),
      toolsIdentity(
          services.cache.isEnabled() || services.launcher ? services.cache.digestOf(toolsKey) : ""),
      explainer(services.cache, options, toolsIdentity),
      graph(/*inBatches=*/services.launcher != nullptr) {
  commonKey.add(buildIdentity()).addList(options.steering()).add(toolsIdentity);
}

void TaskRunner::add(std::vector<Task> tasks, std::optional<TaskId> origin) {
  std::scoped_lock lock(mutex);
  TaskId first = states.size();
  std::vector<TaskGraph::Node> nodes;
  for (Task &task : tasks) {
    nodes.push_back({task.needs, task.record ? task.record->instructions : 0, task.workAfter});
    requests += task.record.has_value();
    State &state = states.emplace_back(State{std::move(task)});
    for (uint32_t needed : state.task.needs)
      state.task.after.push_back(first + needed);
    if (origin && state.task.after.empty())
      state.task.after.push_back(*origin);
  }
  graph.add(nodes);
}

TaskRunner::State &TaskRunner::stateOf(TaskId task) {
  std::scoped_lock lock(mutex);
  return states[task];
}

static Error blame(const Timeline::Task &record, const std::string &problem) {
  if (!record.functions)
    return makeError("in the variables or the module's assembly: " + problem);
  std::string readable = readableName(record.name);
  return makeError("in function '" + record.name + "'" +
                   (readable == record.name ? "" : " (" + readable + ")") +
                   (record.functions > 1 ? " or one compiled with it: " : ": ") + problem);
}

/// The task's time includes what kerf does with its result, since other tasks wait for that too.
Error TaskRunner::deliver(TaskId task, TaskResult result) {
  State &state = stateOf(task);
  double start = services.timeline.now();
  if (Record request = std::exchange(state.request, {}); !request.empty()) {
    Timeline::Task &record = *state.task.record;
    record.reason = explainer.explain(record.name, std::move(state.note), result.aspects);
    if (isWorthStoring(result.code.size(), record.instructions) && toolsKey.isCurrent())
      services.cache.store(keyOf(request), TaskResult(result).toRecord());
  }
  Error error = state.task.accept(task, std::move(result));
  state.task.record->seconds += services.timeline.now() - start;

  std::scoped_lock lock(mutex);
  if (services.progress)
    services.progress(++answered, requests);
  return error;
}

Expected<bool> TaskRunner::lookUp(TaskId task, unsigned thread) {
  State &state = stateOf(task);
  double start = services.timeline.now();
  std::optional<TaskRequest> request;
  if (Error error = state.task.prepare(task).moveInto(request))
    return error;
  if (!request) {
    state.task.record.reset();
    return true;
  }

  Timeline::Task &record = *state.task.record;
  Record fields = request->toRecord();
  std::optional<TaskResult> result =
      TaskResult::fromRecord(services.cache.load(keyOf(fields)).value_or(Record()));
  record.hit = result.has_value();
  record.optimizes = optimizes(request->work);
  record.worker = thread;
  record.start = start;
  record.seconds = services.timeline.now() - start;
  if (!result) {
    state.note = explainer.describe(*request, state.task.renaming);
    state.request = std::move(fields);
    return false;
  }
  if (Error error = deliver(task, std::move(*result)))
    return error;
  return true;
}

/// Returns nothing if another task has failed, so that this one is of no more use.
std::optional<TaskResult> TaskRunner::runOnWorker(const Record &request, uint64_t instructions,
                                                  function_ref<void()> started) {
  uint64_t bytes = 0;
  for (const std::string &field : request)
    bytes += field.size();
  std::optional<TaskResult> result;
  workers.run(estimateMemory(instructions, bytes), [&] {
    started();
    result = runTask(setup, request);
    // This must come before the worker is free, or a task that waits for it would start.
    if (!result->error.empty())
      workers.cancel();
  });
  return result;
}

Expected<TaskResult> TaskRunner::runNow(const TaskRequest &request, uint64_t instructions) {
  std::optional<TaskResult> result = runOnWorker(request.toRecord(), instructions, [] {});
  if (!result || !result->error.empty())
    return makeError(result ? result->error : "another task has failed");
  return std::move(*result);
}

Error TaskRunner::runHere(TaskId task, unsigned thread) {
  State &state = stateOf(task);
  Timeline::Task &record = *state.task.record;
  record.worker = thread;
  std::optional<TaskResult> result = runOnWorker(state.request, record.instructions,
                                                 [&] { record.start = services.timeline.now(); });
  if (!result) {
    // The task that failed reports the error, and nothing that needs this one may run meanwhile.
    graph.cancel();
    return Error::success();
  }
  if (!result->error.empty())
    return blame(record, result->error);
  record.seconds = services.timeline.now() - record.start;
  return deliver(task, std::move(*result));
}

Error TaskRunner::runBatch(ArrayRef<TaskId> batch, unsigned thread) {
  Launcher &launcher = *services.launcher;
  if (launcher.isUsable())
    workers.rest();
  Batch contents{setup.codegen, toolsIdentity, setup.toolchain};
  for (TaskId task : batch)
    contents.requests.push_back(stateOf(task).request);

  double start = services.timeline.now();
  auto [answers, problem] =
      launchBatch(std::move(contents), launcher, services.workerCommand, thread);
  for (auto [answer, task] : zip_first(answers, batch)) {
    Timeline::Task &record = *stateOf(task).task.record;
    record.worker = thread;
    record.start = std::exchange(start, start + answer.seconds);
    record.seconds = answer.seconds;
    if (Error error = deliver(task, std::move(answer.result)))
      return error;
  }
  if (answers.size() == batch.size())
    launcher.noteSuccess();

  for (TaskId task : batch.drop_front(answers.size())) {
    if (Error error = runHere(task, thread))
      return error;
    // Only now is it known that the task itself was not at fault.
    if (!problem.empty() && stateOf(task).request.empty())
      launcher.noteFailure(std::exchange(problem, ""));
  }
  return Error::success();
}

/// A record waits for other records only, so a step stands for the last record that it waited for.
void TaskRunner::recordTasks() {
  std::vector<Timeline::Task> &records = services.timeline.tasks;
  std::vector<std::optional<uint32_t>> places;
  auto endOf = [&](uint32_t place) { return records[place].start + records[place].seconds; };
  for (State &state : states) {
    std::vector<uint32_t> needs;
    for (TaskId earlier : state.task.after)
      if (places[earlier])
        needs.push_back(*places[earlier]);
    if (state.task.record) {
      places.emplace_back(records.size());
      records.push_back(std::move(*state.task.record));
      records.back().needs = std::move(needs);
    } else {
      places.push_back(needs.empty() ? std::nullopt
                                     : std::optional(std::ranges::max(needs, {}, endOf)));
    }
  }
}

Error TaskRunner::run() {
  // A piece with several functions may yet be cut into a task for each.
  uint64_t mostTasks = expected;
  for (const State &state : states)
    if (state.task.record)
      mostTasks += std::max<uint64_t>(state.task.record->functions, 1);

  auto finish = [&](ArrayRef<TaskId> batch, unsigned thread) {
    Error error = services.launcher ? runBatch(batch, thread) : runHere(batch.front(), thread);
    if (error && services.launcher)
      services.launcher->cancel();
    return error;
  };
  Error error =
      graph.run(threadsThatFit(std::clamp<uint64_t>(mostTasks, 1, threads)),
                {.start = [&](TaskId task, unsigned thread) { return lookUp(task, thread); },
                 .finish = finish,
                 .rest = [&] { workers.rest(); }});
  if (services.launcher)
    services.launcher->finish();
  if (services.progress && answered < requests)
    services.progress(requests, requests);
  if (!error)
    recordTasks();
  return error;
}

} // namespace kerf
