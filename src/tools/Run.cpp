#include "tools/Run.h"

#include "process/Start.h"
#include "steps/StatsFile.h"
#include "store/Totals.h"
#include "support/Environment.h"
#include "support/Threads.h"
#include "support/Words.h"
#include "tools/Explanation.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

#include <cmath>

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

void Run::conclude(bool isServed) {
  Timeline &timeline = options.timeline;
  for (const std::string &note : cache.log.notes)
    errs() << "kerf: note: " + note + "\n";
  for (const auto &[id, count] : cache.log.counts)
    timeline.counters[id] += count;
  // A kerf that runs in another's slot is a part of that one's command, and of its CPU time.
  if (!tool.settings.hasSlot) {
    timeline.cpuSeconds += cpuSecondsOfProcess();
    if (isServed)
      tally(timeline.counters, Counter::Served);
  }
  Counters counts = timeline.counters;
  counts[cpuId] = std::lround(timeline.cpuSeconds * 1e3);
  counts[savedId] = std::lround(timeline.savedSeconds * 1e3);
  addToTotals(tool.settings, counts);
}

void print(StringRef out, StringRef err) {
  outs() << out;
  outs().flush();
  errs() << err;
}

Error writeReports(Tool &tool, const Timeline &timeline) {
  const Settings &settings = tool.settings;
  if (settings.explains)
    explain(timeline, tool);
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
