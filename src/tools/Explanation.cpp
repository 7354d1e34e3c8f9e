#include "tools/Explanation.h"

#include "compile/Misses.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

/// Commands may share a terminal, so a line is written at once.
static void say(const Twine &line) { errs() << ("kerf: explain: " + line + "\n").str(); }

static std::string placeOf(const Timeline::Task &task) {
  std::string target = task.tool.empty() ? task.architecture : sys::path::filename(task.tool).str();
  return task.source + (target.empty() ? "" : " (" + target + ")");
}

/// Tasks that have missed for the same reason share a line.
static void tellReasons(ArrayRef<Timeline::Task> tasks) {
  constexpr size_t mostListed = 20;
  MapVector<std::string, SmallVector<const Timeline::Task *>, StringMap<unsigned>> byReason;
  for (const Timeline::Task &task : tasks)
    if (!task.hit)
      byReason[placeOf(task) + gistOf(task.reason)].push_back(&task);
  auto groups = byReason.takeVector();
  // The rarest reasons come first, since the edit itself is most likely among them.
  if (groups.size() > mostListed)
    std::ranges::stable_sort(groups, {}, [](const auto &group) { return group.second.size(); });
  for (const auto &group : make_second_range(ArrayRef(groups).take_front(mostListed))) {
    // The longest names a kernel, if any does.
    const Timeline::Task &first = *std::ranges::max(
        group, {}, [](const Timeline::Task *task) { return task->reason.size(); });
    StringRef noun = first.tool.empty() ? " buckets)" : " images)";
    say(placeOf(first) + ": " + first.reason +
        (group.size() > 1 ? " (" + utostr(group.size()) + noun.str() : ""));
  }
  if (groups.size() > mostListed)
    say("KERF_STATS would list " + Twine(groups.size() - mostListed) + " more reasons");
}

/// An image passes through several tools, each of which has entries of its own.
static void tellTotals(ArrayRef<Timeline::Task> tasks) {
  MapVector<StringRef, std::pair<size_t, size_t>> byTool;
  for (const Timeline::Task &task : tasks) {
    auto &[misses, all] = byTool[sys::path::filename(task.tool)];
    misses += !task.hit;
    ++all;
  }
  for (const auto &[tool, counts] : byTool)
    say(Twine(counts.first) + " of " + Twine(counts.second) +
        (tool.empty() ? " buckets missed the cache"
                      : " images missed the cache, for " + tool.str()));
}

void explain(const Timeline &timeline, const Tool &tool) {
  if (!tool.whyMachineIsNotShared().empty())
    say("not sharing the cores with other kerfs: " + tool.whyMachineIsNotShared());
  for (const std::string &line : concat<const std::string>(timeline.choices, timeline.reasons))
    say(line);
  if (timeline.hit)
    return say("the whole result came from the cache");
  tellReasons(timeline.tasks);
  tellTotals(timeline.tasks);
}

} // namespace kerf
