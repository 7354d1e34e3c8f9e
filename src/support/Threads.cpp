#include "support/Threads.h"

#include "support/ControlGroups.h"

#include "llvm/Support/Threading.h"

#include <algorithm>
#include <pthread.h>

using namespace llvm;

namespace kerf {

unsigned visibleCores() { return hardware_concurrency().compute_thread_count(); }

unsigned threadCount(unsigned requested, StringRef root) {
  if (requested)
    return requested;
  return std::min<uint64_t>(visibleCores(), coresInQuota(root).value_or(UINT64_MAX));
}

Thread::Thread(std::function<void()> given) : work(std::move(given)) {
  // LLVM's verifier and writer recurse, so every thread gets a stack as large as a main thread's.
  constexpr size_t stackSize = 8U << 20;
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stackSize);
  auto call = [](void *self) -> void * {
    static_cast<Thread *>(self)->work();
    return nullptr;
  };
  if (pthread_t started{}; ::pthread_create(&started, &attributes, call, this) == 0)
    handle = started;
  ::pthread_attr_destroy(&attributes);
}

Thread::~Thread() {
  if (handle)
    ::pthread_join(*handle, nullptr);
}

Error runThreads(unsigned count, function_ref<Error(unsigned)> work) {
  std::vector<std::optional<Error>> results(count);
  std::deque<Thread> threads;
  for (unsigned thread = 1; thread < count; ++thread)
    threads.emplace_back([&, thread] { results[thread].emplace(work(thread)); });
  Error first = work(0);
  for (unsigned thread = 1; thread < count; ++thread)
    if (!threads[thread - 1].hasStarted())
      results[thread].emplace(work(thread));
  threads.clear();

  for (std::optional<Error> &result : results) {
    if (!result)
      continue;
    if (first)
      consumeError(std::move(*result));
    else
      first = std::move(*result);
  }
  return first;
}

std::optional<size_t> TaskQueues::take(unsigned thread) {
  std::scoped_lock lock(mutex);
  if (std::deque<size_t> &own = queues[thread]; !own.empty()) {
    size_t task = own.front();
    own.pop_front();
    return task;
  }
  auto longest = std::ranges::max_element(queues, {}, &std::deque<size_t>::size);
  if (longest->empty())
    return std::nullopt;
  size_t task = longest->back();
  longest->pop_back();
  return task;
}

void TaskQueues::cancel() {
  std::scoped_lock lock(mutex);
  for (std::deque<size_t> &queue : queues)
    queue.clear();
}

} // namespace kerf
