// A step that is ready passes through these queues:
//
//   unsought -> (a hit is done) -> unclaimed -> light | heavy | errands -> done, or its children
//
// The calling thread only hands out slots. Each slot is a thread, which takes work for as long as
// there is any, and then gives the slot back. A batch of errands has a thread and no slot.

#include "steps/Executor.h"

#include "process/Start.h"
#include "steps/Batch.h"
#include "steps/CachedSteps.h"
#include "steps/Postponed.h"
#include "steps/StepTree.h"
#include "steps/ThreadedJob.h"
#include "support/ControlGroups.h"
#include "support/Headroom.h"
#include "support/Threads.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

using Lock = std::unique_lock<std::mutex>;
using Nodes = std::vector<StepNode *>;

/// A task costs as much as this many instructions even if it is empty.
constexpr uint64_t taskOverhead = 50;
/// This many instructions are seconds of work, beside which a launch is cheap.
constexpr uint64_t worthALaunch = 50'000;

struct ByPath {
  bool operator()(const StepNode *first, const StepNode *second) const {
    return first->path > second->path;
  }
};
using LongestFirst = std::multiset<StepNode *, ByPath>;

uint64_t weightOf(const StepNode &node) { return node.step.instructions + taskOverhead; }

/// Runs a step's action or its job.
Expected<StepGraph> perform(StepContext &context, bool isWithinEntry) {
  Step &step = context.step;
  if (step.action)
    return step.action(context);
  if (!step.job.words.empty()) {
    Expected<ProcessResult> run = context.run(step.job, isWithinEntry);
    if (!run)
      return run.takeError();
    step.result.add(std::move(*run));
  }
  return StepGraph();
}

class Executor {
public:
  explicit Executor(const ExecutorOptions &options);
  Executor(const Executor &) = delete;
  Executor &operator=(const Executor &) = delete;
  ~Executor() { ::close(changed); }

  Expected<Result> run(StepGraph graph);

private:
  /// A lane is a thread that holds a slot, or that waits for a batch.
  struct Lane {
    std::optional<Thread> thread;
    bool isBusy = false;
  };
  /// Work is called with the lock held, and with its lane.
  using Work = std::function<void(Lock &, unsigned)>;

  // Each of these is called with the lock held, and may release it for a while.
  void enqueue(StepNode &node);
  void enqueueToRun(StepNode &node);
  void claim(StepNode &node);
  bool fits(const StepNode &node) const;
  bool hasWork() const;
  Work takeWork();
  Nodes takeBatch();
  void lookUp(Nodes nodes, Lock &lock, unsigned lane);
  unsigned lendSlots(Job &job);
  void runHere(StepNode &node, Lock &lock, unsigned lane);
  void runElsewhere(Nodes batch, Lock &lock, unsigned lane);
  void expand(StepNode &node, Expected<StepGraph> steps, Lock &lock);
  void complete(StepNode &node, Lock &lock);
  void fail(Error error);
  void startLane(Lock &lock, Work work);
  bool startSlot(Lock &lock);
  void sleep(Lock &lock, bool wantsSlot);
  void wake() const { ::eventfd_write(changed, 1); }

  const ExecutorOptions &options;
  Launcher *launcher;
  unsigned mostSlots;
  uint64_t budget;
  /// This descriptor is readable after any change. A condition variable could not wait for the
  /// jobserver's pipe as well.
  int changed = ::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);

  std::mutex mutex;
  StepNode root;
  Nodes unsought, unclaimed;
  std::deque<StepNode *> light;
  LongestFirst heavy, errands;
  std::deque<Lane> lanes;
  /// Planners are the lanes whose work is quick, and may add tasks.
  unsigned slots = 0, batches = 0, planners = 0;
  uint64_t memoryInUse = 0;
  size_t tasks = 0, tasksDone = 0;
  bool isDone = false;
  std::atomic<bool> isCancelled = false;
  std::optional<Error> failure;
};

Executor::Executor(const ExecutorOptions &options)
    : options(options), launcher(options.launcher.get()),
      mostSlots(
          threadsThatFit(launcher ? std::min(options.threads, threadCount(0)) : options.threads)),
      budget(options.memory || mostSlots == 1 ? options.memory : availableMemory()) {}

void Executor::enqueue(StepNode &node) {
  tasks += node.step.task.has_value();
  if (node.step.cache && options.cache.isEnabled())
    unsought.push_back(&node);
  else
    enqueueToRun(node);
}

void Executor::enqueueToRun(StepNode &node) {
  if (!node.step.task)
    light.push_back(&node);
  else
    (node.step.errand && launcher && launcher->isUsable() ? errands : heavy).insert(&node);
}

/// The step is sought once more when it has the claim, since another may have stored it just now.
void Executor::claim(StepNode &node) {
  if (!node.awaited.empty()) {
    if (!options.cache.claims().take(node.awaited))
      return unclaimed.push_back(&node);
    options.cache.claims().release(std::exchange(node.awaited, ""));
    return enqueueToRun(node);
  }
  node.hasClaim = options.cache.claims().take(node.digest);
  (node.hasClaim ? unsought : unclaimed).push_back(&node);
}

bool Executor::fits(const StepNode &node) const {
  unsigned sharers = options.slots && !options.memory ? options.slots->sharers() : 1;
  return memoryInUse == 0 || memoryInUse + node.step.memory <= budget / sharers;
}

bool Executor::hasWork() const {
  return !isCancelled &&
         (!light.empty() || !unsought.empty() || (!heavy.empty() && fits(**heavy.begin())));
}

Executor::Work Executor::takeWork() {
  if (light.empty() && !unsought.empty()) {
    ++planners;
    return std::bind_front(&Executor::lookUp, this, std::exchange(unsought, {}));
  }
  StepNode *node = light.empty() ? heavy.extract(heavy.begin()).value() : light.front();
  if (!light.empty())
    light.pop_front();
  planners += !node->step.task && node->step.job.words.empty();
  memoryInUse += node->step.memory;
  return std::bind_front(&Executor::runHere, this, std::ref(*node));
}

/// Batches shrink with the work that is left, so that the lanes end together, but not below what is
/// worth a launch. Above all, each free lane gets its share.
Nodes Executor::takeBatch() {
  uint64_t left = 0, weight = 0;
  for (StepNode *node : errands)
    left += weightOf(*node);
  unsigned freeLanes = options.threads - batches;
  uint64_t wanted = std::min(std::max(left / options.threads / 2, worthALaunch), left / freeLanes);
  Nodes batch;
  for (auto next = errands.begin(); next != errands.end();) {
    if (!batch.empty() && (*next)->step.errand->setup != batch.front()->step.errand->setup) {
      ++next;
      continue;
    }
    weight += weightOf(*batch.emplace_back(*next));
    next = errands.erase(next);
    if (weight >= wanted || errands.size() < freeLanes)
      break;
  }
  return batch;
}

void Executor::lookUp(Nodes nodes, Lock &lock, unsigned lane) {
  lock.unlock();
  double start = options.timeline.now();
  std::vector<Step *> steps;
  for (StepNode *node : nodes)
    steps.push_back(&node->step);
  Expected<std::vector<bool>> hits = replayFromCache(steps, options.cache);
  double seconds = (options.timeline.now() - start) / static_cast<double>(nodes.size());
  for (auto [place, node] : enumerate(nodes)) {
    node->isHit = hits && (*hits)[place];
    std::tie(node->lane, node->start, node->seconds) = std::tuple(lane, start, seconds);
    start += seconds;
    if (!node->isHit && node->digest.empty())
      node->digest = options.cache.digestOf(node->step.cache->keys.front());
  }
  lock.lock();
  --planners;
  if (!hits)
    return fail(hits.takeError());
  for (StepNode *node : nodes)
    if (node->isHit)
      complete(*node, lock);
    else if (node->hasClaim)
      enqueueToRun(*node);
    else
      claim(*node);
}

/// Returns how many slots the job gets besides its own.
unsigned Executor::lendSlots(Job &job) {
  auto word = find(job.words, threadsWord);
  if (word == job.words.end())
    return 0;
  unsigned lent = 0;
  while (lent + 1 < mostThreadsOfJob && slots + lent < mostSlots &&
         (!options.slots || options.slots->tryTake()))
    ++lent;
  slots += lent;
  *word = std::to_string(lent + 1);
  return lent;
}

void Executor::runHere(StepNode &node, Lock &lock, unsigned lane) {
  Step &step = node.step;
  bool isPlanner = !step.task && step.job.words.empty();
  unsigned lent = lendSlots(step.job);
  lock.unlock();
  Result none;
  StepContext context{step, node.previous ? node.previous->step.result : none, options.outputs,
                      isCancelled};
  node.lane = lane;
  node.start = options.timeline.now();
  double spentBefore = cpuSecondsOfThread();
  Expected<StepGraph> steps = perform(context, node.isWithinEntry());
  step.result.cost += cpuSecondsOfThread() - spentBefore;
  node.seconds = options.timeline.now() - node.start;
  // Only now is it known that the step itself was not at fault.
  if (steps && !node.launcherProblem.empty())
    launcher->noteFailure(node.launcherProblem);
  lock.lock();
  memoryInUse -= step.memory;
  for (slots -= lent; lent > 0 && options.slots; --lent)
    options.slots->giveBack();
  if (steps.errorIsA<Postponed>()) {
    handleAllErrors(steps.takeError(), [&](const Postponed &wait) { node.awaited = wait.claim; });
    unclaimed.push_back(&node);
    wake();
  } else {
    expand(node, std::move(steps), lock);
  }
  planners -= isPlanner;
}

void Executor::runElsewhere(Nodes batch, Lock &lock, unsigned lane) {
  lock.unlock();
  std::vector<const Errand *> sent;
  for (StepNode *node : batch)
    sent.push_back(&*node->step.errand);
  double start = options.timeline.now();
  auto [answers, problem] = launchBatch(sent, *launcher);
  lock.lock();

  if (answers.size() == batch.size())
    launcher->noteSuccess();
  else
    batch[answers.size()]->launcherProblem = problem;
  heavy.insert(batch.begin() + std::ssize(answers), batch.end());
  for (auto [answer, node] : zip_first(answers, batch)) {
    std::tie(node->lane, node->start, node->seconds) = std::tuple(lane, start, answer.seconds);
    start += answer.seconds;
    node->step.result.values = std::move(answer.values);
    node->step.result.cost = answer.seconds;
    complete(*node, lock);
  }
  --batches;
}

void Executor::expand(StepNode &node, Expected<StepGraph> steps, Lock &lock) {
  Step &step = node.step;
  if (Error error = steps ? node.adopt(std::move(*steps)) : steps.takeError())
    return fail(node.blame(std::move(error)));
  if (step.result.status != 0)
    return fail(make_error<StepFailed>(step.job.words.empty() ? StringRef(step.name)
                                       : step.job.isClang()   ? "clang"
                                                              : step.job.name(),
                                       std::move(step.result)));
  auto earlier = std::ssize(light);
  for (const auto &child : node.children)
    if (child->needs.empty())
      enqueue(*child);
  // The children take their parent's place in the queue.
  std::ranges::rotate(light, light.begin() + earlier);
  if (node.children.empty())
    complete(node, lock);
}

void Executor::complete(StepNode &node, Lock &lock) {
  Step &step = node.step;
  node.gather();
  if (!node.isHit && (step.cache || step.explainMiss)) {
    lock.unlock();
    if (step.explainMiss)
      step.reason = step.explainMiss(step);
    storeInCache(step, options.cache);
    lock.lock();
  }
  if (node.hasClaim)
    options.cache.claims().release(node.digest);
  if (step.cache) {
    tally(options.timeline.counters, node.isHit ? step.cache->hit : missOf(step.cache->hit));
    options.timeline.hit |= node.isHit && step.cache->hit == Counter::CommandHit;
  }
  for (Counter counter : step.result.counts)
    tally(options.timeline.counters, counter);
  if (step.task && options.progress)
    options.progress(++tasksDone, tasks);
  step.errand.reset();
  step.cache.reset();
  node.end = options.timeline.now();

  for (StepNode *follower : node.followers)
    if (--follower->waitingFor == 0)
      enqueue(*follower);
  if (!node.parent)
    isDone = true;
  else if (--node.parent->childrenLeft == 0)
    complete(*node.parent, lock);
}

void Executor::fail(Error error) {
  if (isCancelled.exchange(true))
    return consumeError(std::move(error));
  failure.emplace(std::move(error));
  if (launcher)
    launcher->cancel();
}

/// If the system has no thread to spare, this one does the work.
void Executor::startLane(Lock &lock, Work work) {
  unsigned number = std::ranges::find(lanes, false, &Lane::isBusy) - lanes.begin();
  Lane &lane = number < lanes.size() ? lanes[number] : lanes.emplace_back();
  auto occupy = [this, &lane, number, work = std::move(work)](Lock &held) {
    work(held, number);
    lane.isBusy = false;
    wake();
  };
  lane.isBusy = true;
  lane.thread.emplace([this, occupy] {
    Lock own(mutex);
    occupy(own);
  });
  if (!lane.thread->hasStarted())
    occupy(lock);
}

bool Executor::startSlot(Lock &lock) {
  if (slots > 0 && options.slots && !options.slots->tryTake())
    return false;
  ++slots;
  startLane(lock, [this, first = takeWork()](Lock &held, unsigned lane) {
    first(held, lane);
    while (hasWork() && !(slots > 1 && options.slots && options.slots->areWanted())) {
      Work next = takeWork();
      wake();
      next(held, lane);
    }
    if (--slots > 0 && options.slots)
      options.slots->giveBack();
  });
  return true;
}

void Executor::sleep(Lock &lock, bool wantsSlot) {
  int token = wantsSlot ? options.slots->descriptor() : -1;
  bool isWoken = changed >= 0 && unclaimed.empty() && (!wantsSlot || token >= 0);
  pollfd events[] = {{changed, POLLIN, 0}, {token, POLLIN, 0}};
  lock.unlock();
  ::poll(events, std::size(events), /*timeout=*/isWoken ? -1 : 20);
  eventfd_t ignored = 0;
  ::eventfd_read(changed, &ignored);
  lock.lock();
}

Expected<Result> Executor::run(StepGraph graph) {
  Lock lock(mutex);
  expand(root, std::move(graph), lock);
  while (!(isDone || isCancelled) || slots > 0 || batches > 0) {
    for (StepNode *node : std::exchange(unclaimed, {}))
      claim(*node);
    // A batch waits for the planners, which may add to it.
    if (!errands.empty() && batches < options.threads && !isCancelled && planners == 0 &&
        light.empty() && unsought.empty()) {
      Nodes batch = takeBatch();
      ++batches;
      startLane(lock, std::bind_front(&Executor::runElsewhere, this, std::move(batch)));
    } else if (bool wantsSlot = slots < mostSlots && hasWork(); !wantsSlot || !startSlot(lock)) {
      sleep(lock, wantsSlot);
    }
  }
  lock.unlock();
  lanes.clear();

  if (launcher)
    launcher->finish();
  if (options.progress && tasksDone < tasks)
    options.progress(tasks, tasks);
  options.cache.finish();
  if (failure)
    return std::move(*failure);
  root.record(options.timeline);
  return std::move(root.step.result);
}

} // namespace

Expected<Result> execute(StepGraph graph, const ExecutorOptions &options, StagedOutputs *staged) {
  Expected<Result> result = Executor(options).run(std::move(graph));
  if (Error error = result && staged ? staged->commit(*result, options.outputs) : Error::success())
    return error;
  if (Error error = result ? options.outputs.commit() : Error::success())
    return error;
  return result;
}

} // namespace kerf
