#include "tools/Run.h"

#include "steps/StatsFile.h"
#include "support/Demangle.h"
#include "support/Environment.h"
#include "support/Threads.h"
#include "support/Words.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {

/// Returns the output's folder, or the current one if the output is a device or a pipe.
static std::string folderBeside(StringRef output) {
  bool isSpecial = output.starts_with("/dev/fd/") || sys::path::parent_path(output) == "/dev";
  return isSpecial ? "" : sys::path::parent_path(output).str();
}

Run::Run(Tool &tool, Timeline &timeline, StringRef subject)
    : tool(tool), cache(tool.settings, tool.journal()), options{cache,
                                                                timeline,
                                                                tool.output(),
                                                                threadCount(tool.settings.threads),
                                                                tool.settings.memory,
                                                                tool.slots()} {
  const Settings &settings = tool.settings;
  if (std::vector<std::string> words = splitWords(settings.launcher); !words.empty())
    options.launcher = std::make_unique<Launcher>(LauncherOptions{
        .command = std::move(words),
        .environment = tool.environment(),
        .workFolder = settings.workFolder.empty() ? folderBeside(subject) : settings.workFolder,
        .warn = tool.warnings(),
        .journal = tool.journal()});
}

/// Progress is one line that is rewritten in place, once the command has lasted long enough.
void Run::showProgress() {
  using namespace std::chrono;
  if (!sys::Process::StandardErrIsDisplayed() || variable("TERM") == "dumb")
    return;
  options.progress = [due = steady_clock::now() + 1s, shown = false](size_t done,
                                                                     size_t buckets) mutable {
    if (done == buckets && shown) {
      errs() << "\r\033[K";
    } else if (done < buckets && steady_clock::now() >= due) {
      errs() << "\rkerf: compiled " << done << " of " << buckets << " buckets\033[K";
      shown = true;
      due = steady_clock::now() + 100ms;
    }
  };
}

void print(StringRef out, StringRef err) {
  outs() << out;
  outs().flush();
  errs() << err;
}

static void explainMisses(const Timeline &timeline, const Tool &tool) {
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

Error writeReports(Tool &tool, const Timeline &timeline) {
  const Settings &settings = tool.settings;
  if (settings.explains)
    explainMisses(timeline, tool);
  if (!settings.traceFile.empty())
    if (Error error = tool.output().write(settings.traceFile,
                                          [&](raw_ostream &file) { timeline.writeTrace(file); }))
      return error;
  if (!settings.statsFile.empty())
    if (Error error = recordStats(settings.statsFile, timeline, tool.journal()))
      return error;
  return tool.output().commit();
}

void tryToWriteReports(Tool &tool, const Timeline &timeline) {
  if (Error error = writeReports(tool, timeline))
    warn(tool.warnings(), toString(std::move(error)));
}

} // namespace kerf
