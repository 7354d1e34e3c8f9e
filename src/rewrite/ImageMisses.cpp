#include "rewrite/ImageMisses.h"

#include "compile/Circumstances.h"
#include "steps/StatsFile.h"
#include "support/Files.h"
#include "support/Path.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"

#include <unistd.h>

using namespace llvm;

namespace kerf {

constexpr StringLiteral tasksFolder = "tasks/", aheadKind = "ahead";

void leaveImageTasks(Timeline &timeline, size_t ahead, StringRef folder) {
  for (bool isAhead : {true, false}) {
    ArrayRef<Timeline::Task> tasks = timeline.tasks;
    Timeline part{.origin = timeline.origin, .startedAt = timeline.startedAt};
    part.command.kind = isAhead ? aheadKind.str() : "call";
    part.command.id = part.command.kind + itostr(::getpid());
    part.savedSeconds = isAhead ? 0 : std::exchange(timeline.savedSeconds, 0);
    // The later call itself will count a hit.
    for (const Timeline::Task &task : isAhead ? tasks.take_front(ahead) : tasks.drop_front(ahead))
      if (!isAhead || !task.hit)
        part.tasks.emplace_back(task).needs.clear();
    if (!part.tasks.empty())
      consumeError(recordStats(pathIn(folder, tasksFolder), part, {}));
  }
  timeline.counters.clear();
}

/// A call whose image was compiled ahead has hit the cache, and stands for no image of its own.
static void collectTasks(Timeline &timeline, StringRef folder, bool areCounted) {
  StringMap<size_t> compiledAhead;
  // The names of the files put all that was done ahead first.
  for (const std::string &path : listFolder(pathIn(folder, tasksFolder))) {
    std::optional<Timeline> part = expectedToOptional(loadStats(path));
    if (!part)
      continue;
    erase_if(part->tasks, [&](const Timeline::Task &task) {
      size_t &count = compiledAhead[task.tool];
      bool isCounted = task.hit && count > 0;
      count = count + (part->command.kind == aheadKind) - isCounted;
      return isCounted;
    });
    if (part->tasks.empty())
      continue;
    for (const Timeline::Task &task : part->tasks)
      if (areCounted)
        tally(part->counters, task.hit ? Counter::ImageHit : Counter::ImageMiss);
    timeline.absorb(std::move(*part));
  }
}

void explainImages(Timeline &timeline, StringRef folder, History &history) {
  collectTasks(timeline, folder, history.cache.isEnabled());
  MapVector<StringRef, SmallVector<Timeline::Task *>> byTool;
  for (Timeline::Task &task : timeline.tasks) {
    task.source = history.output;
    byTool[task.tool].push_back(&task);
    // Working ahead needs a cache of its own.
    if (!history.cache.isEnabled())
      task.reason = task.hit ? "" : "the cache is off";
  }
  if (!history.cache.isEnabled())
    return;
  for (const auto &[tool, tasks] : byTool) {
    Circumstances now(history, Toolchain::own(), "", "", {});
    now.options = brief(pack(flagsForBackEnd(now.userFlags)));
    now.programs = {tool.str(), history.fingerprint(tool.str(), /*isProgram=*/true)};
    now.tools = now.programs.back();
    History::Topic topic = history.topic("", sys::path::filename(tool), "images");
    History::Earlier earlier = topic.earlier();
    topic.note(now.toRecord());
    // What spares one image is not why another has missed.
    if (earlier.fields.empty() || any_of(tasks, std::mem_fn(&Timeline::Task::hit)))
      continue;
    if (std::string change = now.changesSince(Circumstances(earlier.fields), /*isForBackEnd=*/true);
        !change.empty())
      for (Timeline::Task *task : tasks)
        task->reason = change;
  }
  history.save();
}

} // namespace kerf
