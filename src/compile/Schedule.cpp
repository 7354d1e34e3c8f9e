#include "compile/Schedule.h"

#include "support/Workers.h"

#include <condition_variable>
#include <queue>

using namespace llvm;

namespace kerf {
namespace {

class Schedule {
public:
  explicit Schedule(ArrayRef<Unit> units);

  /// Waits for a unit to be ready. Gives none once all are done, or one has failed.
  std::optional<uint32_t> take();
  void finish(uint32_t unit, bool succeeded);

private:
  void addEdge(uint32_t first, uint32_t then);
  void release(uint32_t task);

  /// One more task than there are units: it is done when all callable functions are.
  uint32_t allCallables;
  std::vector<SmallVector<uint32_t, 2>> followers;
  std::vector<uint32_t> waitingFor;
  std::vector<uint64_t> pathAfter;

  std::mutex mutex;
  std::condition_variable changed;
  std::priority_queue<std::pair<uint64_t, uint32_t>> ready;
  size_t left;
  bool failed = false;
};

void Schedule::addEdge(uint32_t first, uint32_t then) {
  followers[first].push_back(then);
  ++waitingFor[then];
}

Schedule::Schedule(ArrayRef<Unit> units)
    : allCallables(units.size()), followers(units.size() + 1), waitingFor(units.size() + 1),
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

std::optional<uint32_t> Schedule::take() {
  std::unique_lock lock(mutex);
  changed.wait(lock, [&] { return failed || left == 0 || !ready.empty(); });
  if (failed || left == 0)
    return std::nullopt;
  uint32_t unit = ready.top().second;
  ready.pop();
  return unit;
}

void Schedule::finish(uint32_t unit, bool succeeded) {
  std::scoped_lock lock(mutex);
  failed |= !succeeded;
  --left;
  for (uint32_t follower : followers[unit])
    release(follower);
  changed.notify_all();
}

} // namespace

Error runUnits(ArrayRef<Unit> units, unsigned threads,
               function_ref<Error(uint32_t, unsigned)> work) {
  Schedule schedule(units);
  return runWorkers(threads, [&](unsigned worker) -> Error {
    while (std::optional<uint32_t> unit = schedule.take()) {
      Error error = work(*unit, worker);
      bool failed = static_cast<bool>(error);
      schedule.finish(*unit, !failed);
      if (failed)
        return error;
    }
    return Error::success();
  });
}

} // namespace kerf
