#include "jobs/CommandSlots.h"

#include <algorithm>

namespace kerf {

bool CommandSlots::takeIfFree() {
  if (taken > 0 && (taken >= most || (build && !build->tryTake())))
    return false;
  ++taken;
  return true;
}

void CommandSlots::startJob(unsigned job) {
  using namespace std::chrono_literals;
  std::unique_lock lock(mutex);
  waiting.insert(job);
  while (job != *waiting.begin() || !takeIfFree())
    changed.wait_for(lock, 20ms);
  waiting.erase(job);
  ++jobs;
  changed.notify_all();
}

void CommandSlots::endJob() {
  giveBack();
  std::scoped_lock lock(mutex);
  --jobs;
}

bool CommandSlots::tryTake() {
  std::scoped_lock lock(mutex);
  return waiting.empty() && takeIfFree();
}

void CommandSlots::giveBack() {
  std::scoped_lock lock(mutex);
  if (--taken > 0 && build)
    build->giveBack();
  changed.notify_all();
}

bool CommandSlots::areWanted() const {
  std::scoped_lock lock(mutex);
  return !waiting.empty() || (build && build->areWanted());
}

unsigned CommandSlots::sharers() const {
  std::scoped_lock lock(mutex);
  return std::max(jobs, 1U) * (build ? build->sharers() : 1);
}

} // namespace kerf
