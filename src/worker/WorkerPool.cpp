#include "worker/WorkerPool.h"

#include "jobs/Memory.h"

#include <algorithm>
#include <poll.h>
#include <sys/eventfd.h>
#include <unistd.h>

namespace kerf {

constexpr uint64_t emptyWorker = uint64_t{64} << 20;

// The estimate is meant to be high. The request's size stands for debug info and data.
uint64_t estimateMemory(uint64_t instructions, uint64_t requestBytes) {
  return emptyWorker + instructions * (8 << 10) + requestBytes * 32;
}

WorkerPool::WorkerPool(const PoolLimits &limits)
    : slots(limits.slots), mostWorkers(std::max(limits.workers, 1U)),
      budget(limits.memory ? limits.memory : availableMemory()),
      sharesBudget(slots && !limits.memory), changed(::eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC)) {}

WorkerPool::~WorkerPool() {
  while (idle > 0)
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
  if (--idle + busy > 0 && slots)
    slots->giveBack();
}

bool WorkerPool::fits(uint64_t memory) const {
  return busy == 0 || memoryInUse + memory <= budget / (sharesBudget ? slots->sharers() : 1);
}

/// Returns false once the pool is cancelled.
bool WorkerPool::acquire(uint64_t memory) {
  ++waiting;
  std::scoped_lock next(turn);
  std::unique_lock lock(mutex);
  while (!cancelled) {
    while (idle > 0 && (!fits(memory) || (slots && idle + busy > 1 && slots->areWanted())))
      retireOne();
    bool hasRoom = busy < mostWorkers && fits(memory);
    if (idle == 0 && hasRoom && (busy == 0 || !slots || slots->tryTake()))
      ++idle;
    if (idle > 0)
      break;
    lock.unlock();
    sleep(/*wantsSlot=*/hasRoom);
    lock.lock();
  }
  --waiting;
  if (cancelled)
    return false;
  --idle;
  ++busy;
  memoryInUse += memory;
  return true;
}

void WorkerPool::run(uint64_t memory, llvm::function_ref<void()> job) {
  if (!acquire(memory))
    return;
  job();
  std::scoped_lock lock(mutex);
  memoryInUse -= memory;
  --busy;
  ++idle;
  wake();
}

void WorkerPool::rest() {
  std::scoped_lock lock(mutex);
  while (slots && idle > (cancelled ? 0 : waiting.load()) && idle + busy > 1)
    retireOne();
}

void WorkerPool::cancel() {
  std::scoped_lock lock(mutex);
  cancelled = true;
  wake();
}

} // namespace kerf
