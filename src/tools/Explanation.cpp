#include "tools/Explanation.h"

#include "support/Demangle.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

void explain(const Timeline &timeline, const Tool &tool) {
  constexpr StringLiteral prefix = "kerf: explain: ";
  constexpr size_t mostListed = 20;
  if (!tool.whyMachineIsNotShared().empty())
    errs() << prefix << "not sharing the cores with other kerfs: " << tool.whyMachineIsNotShared()
           << '\n';
  for (const std::string &choice : timeline.choices)
    errs() << prefix << choice << '\n';
  if (timeline.hit) {
    errs() << prefix << "the whole result came from the cache\n";
    return;
  }
  MapVector<StringRef, SmallVector<const Timeline::Task *>> byReason;
  size_t misses = 0;
  for (const Timeline::Task &task : timeline.tasks) {
    if (!task.reason.empty()) {
      byReason[task.reason].push_back(&task);
      ++misses;
    }
  }
  auto nameOf = [&](const Timeline::Task &task) {
    return (task.optimizes ? "the bucket of " : "") + withReadableName(task.name) +
           (timeline.architectures.size() > 1 ? " for " + task.architecture : "");
  };
  if (misses <= mostListed) {
    for (const Timeline::Task &task : timeline.tasks)
      if (!task.reason.empty())
        errs() << (prefix + nameOf(task) + ": " + task.reason + "\n").str();
  } else {
    // The rarest reasons come first, since the edit itself is most likely among them.
    auto reasons = byReason.takeVector();
    std::ranges::stable_sort(reasons, {}, [](const auto &entry) { return entry.second.size(); });
    for (const auto &[reason, tasks] : ArrayRef(reasons).take_front(mostListed))
      errs() << (prefix + nameOf(*tasks.front()) +
                 (tasks.size() > 1 ? " and " + utostr(tasks.size() - 1) + " more" : "") + ": " +
                 reason + "\n")
                    .str();
    if (reasons.size() > mostListed)
      errs() << prefix << "the stats have " << reasons.size() - mostListed << " more reasons\n";
  }
  errs() << prefix << misses << " of " << timeline.tasks.size() << " buckets missed the cache\n";
}

} // namespace kerf
