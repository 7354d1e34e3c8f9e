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

Error runThreads(unsigned count, function_ref<Error(unsigned)> work) {
  // LLVM's verifier and writer recurse, so every thread gets a stack as large as a main thread's.
  constexpr size_t stackSize = 8U << 20;
  pthread_attr_t attributes;
  ::pthread_attr_init(&attributes);
  ::pthread_attr_setstacksize(&attributes, stackSize);
  auto call = [](void *task) -> void * {
    (*static_cast<std::function<void()> *>(task))();
    return nullptr;
  };

  std::vector<std::optional<Error>> results(count);
  std::vector<std::function<void()>> tasks(count);
  std::vector<pthread_t> threads;
  std::vector<unsigned> withoutThread;
  for (unsigned thread = 1; thread < count; ++thread) {
    tasks[thread] = [&, thread] { results[thread].emplace(work(thread)); };
    // llvm::thread is avoided because it ends the process if the system cannot start a thread.
    if (pthread_t handle{}; ::pthread_create(&handle, &attributes, call, &tasks[thread]) == 0)
      threads.push_back(handle);
    else
      withoutThread.push_back(thread);
  }
  ::pthread_attr_destroy(&attributes);
  Error first = work(0);
  for (unsigned thread : withoutThread)
    tasks[thread]();
  for (pthread_t thread : threads)
    ::pthread_join(thread, nullptr);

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
