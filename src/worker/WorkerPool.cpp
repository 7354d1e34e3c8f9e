#include "worker/WorkerPool.h"

#include "jobs/Memory.h"

#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

constexpr uint64_t emptyWorker = uint64_t{64} << 20;

// docs/large-builds.md has the measurements. The request's size stands for debug info and data.
uint64_t estimateMemory(uint64_t instructions, uint64_t requestBytes) {
  return emptyWorker + instructions * (8 << 10) + requestBytes * 32;
}

WorkerPool::WorkerPool(const WorkerSetup &setup, const PoolLimits &limits)
    : setup(setup), slots(limits.slots), mostWorkers(std::max(limits.workers, 1U)),
      budget(limits.memory ? limits.memory : availableMemory()),
      sharesBudget(slots && !limits.memory), changed(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {}

WorkerPool::~WorkerPool() {
  while (!idle.empty())
    retireOne();
  if (changed >= 0)
    ::close(changed);
}

void WorkerPool::wake() const { ::eventfd_write(changed, 1); }

void WorkerPool::sleep(bool wantsSlot) const {
  pollfd events[] = {{changed, POLLIN, 0}, {wantsSlot ? slots->descriptor() : -1, POLLIN, 0}};
  bool isWoken = changed >= 0 && (!wantsSlot || slots->descriptor() >= 0);
  ::poll(events, std::size(events), /*timeout=*/isWoken ? -1 : 20);
  eventfd_t ignored = 0;
  ::eventfd_read(changed, &ignored);
}

void WorkerPool::retireOne() {
  idle.pop_front();
  if (slots && idle.size() + busy.size() > 0)
    slots->giveBack();
}

bool WorkerPool::fits(uint64_t memory) const {
  if (busy.empty() && idle.size() <= 1)
    return true;
  uint64_t total = memory - std::min(memory, idle.empty() ? 0 : idle.back().memory);
  for (const Workers *workers : {&busy, &idle})
    for (const Worker &worker : *workers)
      total += worker.memory;
  return total <= budget / (sharesBudget ? slots->sharers() : 1);
}

std::optional<WorkerPool::Workers::iterator> WorkerPool::acquire(uint64_t memory) {
  ++waiting;
  std::scoped_lock next(turn);
  std::unique_lock lock(mutex);
  while (!cancelled) {
    while (!idle.empty() &&
           (!fits(memory) || (slots && idle.size() + busy.size() > 1 && slots->areWanted())))
      retireOne();
    if (!idle.empty())
      break;
    bool hasRoom = busy.size() < mostWorkers && fits(memory);
    if (hasRoom && (busy.empty() || !slots || slots->tryTake())) {
      idle.emplace_back(setup);
      break;
    }
    lock.unlock();
    sleep(/*wantsSlot=*/hasRoom);
    lock.lock();
  }
  --waiting;
  if (cancelled)
    return std::nullopt;
  busy.splice(busy.begin(), idle, std::prev(idle.end()));
  busy.front().memory = std::max(busy.front().memory, memory);
  return busy.begin();
}

Error WorkerPool::run(uint64_t memory, function_ref<Error(WorkerProcess &)> job) {
  std::optional<Workers::iterator> worker = acquire(memory);
  if (!worker)
    return Error::success();
  Error error = job((*worker)->process);
  // A worker that has grown large would keep others out for good, and starting again takes little
  // time beside such a job.
  bool isBloated = memory > std::max(budget / mostWorkers, 3 * emptyWorker);
  if (isBloated)
    (*worker)->process.stop();

  std::scoped_lock lock(mutex);
  if (isBloated)
    (*worker)->memory = 0;
  idle.splice(idle.end(), busy, *worker);
  wake();
  return error;
}

void WorkerPool::rest() {
  std::scoped_lock lock(mutex);
  while (slots && idle.size() > (cancelled ? 0 : waiting.load()) && idle.size() + busy.size() > 1)
    retireOne();
}

void WorkerPool::cancel() {
  std::scoped_lock lock(mutex);
  cancelled = true;
  wake();
}

} // namespace kerf
