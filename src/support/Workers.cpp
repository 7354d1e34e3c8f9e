#include "support/Workers.h"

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

Error runWorkers(unsigned count, function_ref<Error(unsigned)> work) {
  // LLVM's verifier and writer recurse, so every worker gets a main thread's stack.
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
  for (unsigned worker = 1; worker < count; ++worker) {
    tasks[worker] = [&, worker] { results[worker].emplace(work(worker)); };
    // Not llvm::thread, which ends the process if the system has no thread to give.
    if (pthread_t thread{}; ::pthread_create(&thread, &attributes, call, &tasks[worker]) == 0)
      threads.push_back(thread);
    else
      withoutThread.push_back(worker);
  }
  ::pthread_attr_destroy(&attributes);
  Error first = work(0);
  for (unsigned worker : withoutThread)
    tasks[worker]();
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

std::optional<size_t> TaskQueues::take(unsigned worker) {
  std::scoped_lock lock(mutex);
  if (std::deque<size_t> &own = queues[worker]; !own.empty()) {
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
