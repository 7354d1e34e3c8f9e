#include "jobs/TaskGraph.h"

#include "support/Threads.h"

#include <condition_variable>
#include <queue>

using namespace llvm;

namespace kerf {
namespace {

/// In instructions: what a unit costs even if it is empty.
constexpr uint64_t unitOverhead = 50;
/// Seconds of work, beside which a launch is cheap.
constexpr uint64_t worthALaunch = 50'000;

class Schedule {
public:
  Schedule(ArrayRef<Unit> units, unsigned threads, bool inBatches, const UnitSteps &steps);

  /// Returns once all units are done, or one has failed.
  Error work(unsigned thread);

private:
  /// By the length of the path of work that starts with each.
  using Queue = std::priority_queue<std::pair<uint64_t, uint32_t>>;
  using Lock = std::unique_lock<std::mutex>;

  void addEdge(uint32_t first, uint32_t then);
  void release(uint32_t task);
  void finish(uint32_t unit);
  uint64_t weightOf(uint32_t unit) const { return units[unit].instructions + unitOverhead; }
  /// Batches wait for the look-ups, which are quick, and may add to them.
  bool hasBatch() const { return !missed.empty() && ready.empty() && lookingUp == 0; }
  bool hasWork() const { return !ready.empty() || hasBatch(); }
  bool isOver() const { return failed || left == 0; }
  std::vector<uint32_t> lookUpNext(Lock &lock, unsigned thread);
  std::vector<uint32_t> takeBatch();

  ArrayRef<Unit> units;
  unsigned threads;
  bool inBatches;
  const UnitSteps &steps;

  /// One more task than there are units: it is done when all callable functions are.
  uint32_t allCallables;
  std::vector<SmallVector<uint32_t, 2>> followers;
  std::vector<uint32_t> waitingFor;
  std::vector<uint64_t> pathAfter;

  std::mutex mutex;
  std::condition_variable changed;
  /// To be looked up; and to be put in batches.
  Queue ready, missed;
  uint64_t missedWeight = 0;
  /// Counts of threads.
  unsigned lookingUp = 0, generating = 0;
  size_t left;
  bool failed = false;
};

void Schedule::addEdge(uint32_t first, uint32_t then) {
  followers[first].push_back(then);
  ++waitingFor[then];
}

Schedule::Schedule(ArrayRef<Unit> units, unsigned threads, bool inBatches, const UnitSteps &steps)
    : units(units), threads(threads), inBatches(inBatches), steps(steps),
      allCallables(units.size()), followers(units.size() + 1), waitingFor(units.size() + 1),
      pathAfter(units.size() + 1), left(units.size()) {
  // A unit can be both only if there is no other such, since they would form a cycle.
  const Unit *both =
      find_if(units, [](const Unit &unit) { return unit.hasCallable && unit.needsMaxima; });
  for (auto [number, unit] : enumerate(units)) {
    for (uint32_t needed : unit.needs)
      addEdge(needed, number);
    if (unit.needsMaxima)
      addEdge(both == units.end() || both == &unit ? allCallables : both - units.begin(), number);
    else if (unit.hasCallable)
      addEdge(number, allCallables);
  }

  // Followers have higher numbers, so one pass from the end does it.
  for (uint32_t unit : reverse(seq<uint32_t>(units.size()))) {
    for (uint32_t follower : followers[unit])
      pathAfter[unit] = std::max(pathAfter[unit], pathAfter[follower]);
    pathAfter[unit] += units[unit].instructions + 1;
    if (units[unit].needsMaxima)
      pathAfter[allCallables] = std::max(pathAfter[allCallables], pathAfter[unit]);
  }

  for (uint32_t &count : waitingFor)
    ++count;
  for (uint32_t task : seq<uint32_t>(waitingFor.size()))
    release(task);
}

void Schedule::release(uint32_t task) {
  if (--waitingFor[task] > 0)
    return;
  if (task != allCallables)
    ready.emplace(pathAfter[task], task);
  else
    for (uint32_t follower : followers[task])
      release(follower);
}

void Schedule::finish(uint32_t unit) {
  --left;
  for (uint32_t follower : followers[unit])
    release(follower);
}

/// Returns what this thread is to generate now.
std::vector<uint32_t> Schedule::lookUpNext(Lock &lock, unsigned thread) {
  uint32_t unit = ready.top().second;
  ready.pop();
  ++lookingUp;
  lock.unlock();
  bool isDone = steps.lookUp(unit, thread);
  lock.lock();
  --lookingUp;
  if (isDone) {
    finish(unit);
  } else if (inBatches) {
    missed.emplace(pathAfter[unit], unit);
    missedWeight += weightOf(unit);
  } else {
    return {unit};
  }
  return {};
}

/// Batches shrink with the work that is left, so that the threads end together, but not below what
/// is worth a launch. Above all, each free thread gets its share.
std::vector<uint32_t> Schedule::takeBatch() {
  unsigned freeThreads = threads - generating;
  uint64_t wanted =
      std::min(std::max(missedWeight / threads / 2, worthALaunch), missedWeight / freeThreads);
  std::vector<uint32_t> batch;
  uint64_t weight = 0;
  do {
    batch.push_back(missed.top().second);
    missed.pop();
    weight += weightOf(batch.back());
  } while (weight < wanted && missed.size() >= freeThreads);
  missedWeight -= weight;
  return batch;
}

Error Schedule::work(unsigned thread) {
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
    if (std::vector<uint32_t> batch = hasBatch() ? takeBatch() : lookUpNext(lock, thread);
        !batch.empty()) {
      ++generating;
      lock.unlock();
      Error error = steps.generate(batch, thread);
      lock.lock();
      --generating;
      if (error) {
        failed = true;
        changed.notify_all();
        lock.unlock();
        steps.rest();
        return error;
      }
      for (uint32_t unit : batch)
        finish(unit);
    }
    if (isOver() || hasWork())
      changed.notify_all();
  }
}

} // namespace

Error runUnits(ArrayRef<Unit> units, unsigned threads, bool inBatches, const UnitSteps &steps) {
  Schedule schedule(units, threads, inBatches, steps);
  return runThreads(threads, [&](unsigned thread) { return schedule.work(thread); });
}

} // namespace kerf
