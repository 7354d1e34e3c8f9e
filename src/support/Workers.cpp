#include "support/Workers.h"

#include "support/ControlGroups.h"

#include "llvm/Support/Threading.h"
#include "llvm/Support/thread.h"

#include <algorithm>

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
  constexpr std::optional<unsigned> stackSize = 8U << 20;

  std::vector<std::optional<Error>> results(count);
  std::vector<llvm::thread> threads;
  for (unsigned worker = 1; worker < count; ++worker)
    threads.emplace_back(stackSize, [&, worker] { results[worker].emplace(work(worker)); });
  Error first = work(0);
  for (llvm::thread &thread : threads)
    thread.join();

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
