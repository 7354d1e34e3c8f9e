#include "tools/Settings.h"

#include "compile/StatsFile.h"
#include "ir/Source.h"
#include "process/RealTool.h"
#include "support/Demangle.h"
#include "support/Threads.h"
#include "support/Words.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {

static std::string variable(StringRef name) { return sys::Process::GetEnv(name).value_or(""); }

static bool isOn(StringRef name) { return !is_contained({"", "0"}, variable(name)); }

static std::optional<uint64_t> toBytes(StringRef text) {
  uint64_t number = 0;
  if (text.consumeInteger(10, number) || text.size() > 1)
    return std::nullopt;
  size_t power = text.empty() ? 0 : StringRef(" KMGT").find(toUpper(text.front()));
  if (power == StringRef::npos || number > UINT64_MAX >> 10 * power)
    return std::nullopt;
  return number << 10 * power;
}

Expected<uint64_t> parseSize(StringRef text, StringRef name) {
  if (std::optional<uint64_t> bytes = toBytes(text))
    return *bytes;
  return makeError(name + " must be a size such as 500M or 20G, not '" + text + "'");
}

Expected<Timeline> loadStats(StringRef path) {
  Expected<std::unique_ptr<MemoryBuffer>> file = readInput(path);
  if (!file)
    return file.takeError();
  Expected<Timeline> timeline = Timeline::readStats((*file)->getBuffer());
  if (!timeline)
    return fileError(path, toString(timeline.takeError()));
  return timeline;
}

Expected<unsigned> threadsFromEnvironment() {
  std::string text = variable("KERF_JOBS");
  unsigned threads = 0;
  if (!text.empty() && (!to_integer(text, threads, 10) || threads > maxThreads))
    return makeError("KERF_JOBS must be a number up to " + Twine(maxThreads) + ", not '" + text +
                     "'");
  return threads;
}

Expected<Settings> Settings::fromEnvironment() {
  Settings settings{.launcher = variable("KERF_LAUNCHER"),
                    .workFolder = variable("KERF_WORK_DIR"),
                    .statsFile = variable("KERF_STATS"),
                    .traceFile = variable("KERF_TIME_TRACE"),
                    .explains = isOn("KERF_EXPLAIN")};
  if (Error error = threadsFromEnvironment().moveInto(settings.threads))
    return error;

  if (std::string mode = variable("KERF_OPTIMIZE"); mode == "whole")
    settings.linkOptimization = Optimization::Whole;
  else if (!mode.empty() && mode != "groups")
    return makeError("KERF_OPTIMIZE must be whole or groups, not '" + mode + "'");

  if (std::string kind = variable("KERF_SYCL_IMAGES"); kind == "balanced" || kind == "stock")
    settings.balancesImages = kind == "balanced";
  else if (!kind.empty())
    return makeError("KERF_SYCL_IMAGES must be balanced or stock, not '" + kind + "'");

  constexpr uint64_t largestBucket = 1'000'000'000;
  if (std::string text = variable("KERF_BUCKET_SIZE");
      !text.empty() && (!to_integer(text, settings.bucketSize.emplace(), 10) ||
                        *settings.bucketSize == 0 || *settings.bucketSize > largestBucket))
    return makeError("KERF_BUCKET_SIZE must be a number from 1 to " + Twine(largestBucket) +
                     ", not '" + text + "'");

  settings.cache.folder = variable("KERF_CACHE_DIR");
  if (SmallString<128> home; settings.cache.folder.empty() && sys::path::cache_directory(home))
    settings.cache.folder = (home + "/kerf").str();
  if (isOn("KERF_NO_CACHE"))
    settings.cache.folder.clear();
  for (auto [name, size] : {std::pair{"KERF_CACHE_SIZE", &settings.cache.sizeLimit},
                            std::pair{"KERF_MEMORY", &settings.memory}})
    if (std::string text = variable(name); !text.empty())
      if (Error error = parseSize(text, name).moveInto(*size))
        return error;
  return settings;
}

/// Shows progress on one line that is rewritten in place, once a link has lasted long enough.
static std::function<void(size_t, size_t)> terminalProgress() {
  using namespace std::chrono;
  return [due = steady_clock::now() + 1s, shown = false](size_t done, size_t units) mutable {
    if (done == units && shown) {
      errs() << "\r\033[K";
    } else if (done < units && steady_clock::now() >= due) {
      errs() << "\rkerf: compiled " << done << " of " << units << " units\033[K";
      shown = true;
      due = steady_clock::now() + 100ms;
    }
  };
}

/// Returns the output's folder, or the current one if the output is a device or a pipe.
static std::string folderBeside(StringRef output) {
  bool isSpecial = output.starts_with("/dev/fd/") || sys::path::parent_path(output) == "/dev";
  return isSpecial ? "" : sys::path::parent_path(output).str();
}

Services Settings::services(Tool &tool, StringRef output, Cache &cache, Timeline &timeline) const {
  Services services{.cache = cache,
                    .timeline = timeline,
                    .workerCommand = {ownPath(), "worker"},
                    .slots = tool.slots(/*sharesMachine=*/threads == 0),
                    .journal = tool.journal()};
  if (std::vector<std::string> words = splitWords(launcher); !words.empty())
    services.launcher = std::make_unique<Launcher>(
        LauncherOptions{.command = std::move(words),
                        .environment = tool.environment(),
                        .workFolder = workFolder.empty() ? folderBeside(output) : workFolder,
                        .lanes = threadCount(threads),
                        .warn = tool.warnings(),
                        .journal = tool.journal()});
  if (sys::Process::StandardErrIsDisplayed() && variable("TERM") != "dumb")
    services.progress = terminalProgress();
  return services;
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
  for (const Timeline::Task &unit : timeline.tasks) {
    if (!unit.reason.empty()) {
      byReason[unit.reason].push_back(&unit);
      ++misses;
    }
  }
  auto nameOf = [&](const Timeline::Task &unit) {
    return (unit.optimizes ? "the group of " : "") + withReadableName(unit.name) +
           (timeline.architectures.size() > 1 ? " for " + unit.architecture : "");
  };
  if (misses <= mostListed) {
    for (const Timeline::Task &unit : timeline.tasks)
      if (!unit.reason.empty())
        errs() << (prefix + nameOf(unit) + ": " + unit.reason + "\n").str();
  } else {
    // The rarest reasons come first, since the edit itself is most likely among them.
    auto reasons = byReason.takeVector();
    std::ranges::stable_sort(reasons, {}, [](const auto &entry) { return entry.second.size(); });
    for (const auto &[reason, units] : ArrayRef(reasons).take_front(mostListed))
      errs() << (prefix + nameOf(*units.front()) +
                 (units.size() > 1 ? " and " + utostr(units.size() - 1) + " more" : "") + ": " +
                 reason + "\n")
                    .str();
    if (reasons.size() > mostListed)
      errs() << prefix << "the stats have " << reasons.size() - mostListed << " more reasons\n";
  }
  errs() << prefix << misses << " of " << timeline.tasks.size() << " units missed the cache\n";
}

Error Settings::writeReports(const Timeline &timeline, Tool &tool) const {
  if (explains)
    explainMisses(timeline, tool);
  if (!traceFile.empty())
    if (Error error =
            tool.output().write(traceFile, [&](raw_ostream &file) { timeline.writeTrace(file); }))
      return error;
  return statsFile.empty() ? Error::success() : recordStats(statsFile, timeline, tool.journal());
}

} // namespace kerf
