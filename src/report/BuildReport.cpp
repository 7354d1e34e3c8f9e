#include "report/BuildReport.h"

#include "support/Demangle.h"
#include "support/Json.h"
#include "support/Words.h"

#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace kerf {
namespace {

enum Activity : uint8_t { FrontEnds, BackEnds, Host, Linking, Cutting, Drivers, Unchanged };
constexpr StringLiteral activityNames[] = {
    "Device front ends",          "Device optimizer and back end", "Host side of HIP sources",
    "Linking and bundling",       "Cutting and merging by kerf",   "Drivers",
    "Compiles that ran unchanged"};
using Times = std::array<double, std::size(activityNames)>;

Activity activityOf(StringRef phase, const Timeline::Command &command) {
  if (phase == "front end")
    return FrontEnds;
  if (phase == "optimize")
    return BackEnds;
  if (phase.starts_with("host"))
    return Host;
  if (phase == "driver")
    return Drivers;
  if (phase == "unchanged" && command.kind != "link")
    return Unchanged;
  return hasWord("probe read cut merge", phase) ? Cutting : Linking;
}

/// A program's phase may have device links within it, which have phases of their own.
double ownSeconds(const Timeline::Phase &phase, const Timeline &timeline) {
  double seconds = phase.seconds;
  if (phase.architecture.empty() && activityOf(phase.name, timeline.command) != Host)
    for (const Timeline::Architecture &link : timeline.architectures)
      if (link.start >= phase.start && link.start + link.seconds <= phase.start + phase.seconds)
        seconds -= link.seconds;
  return std::max(seconds, 0.0);
}

/// The time of a phase in which units are compiled is counted by unit, since they run side by side.
Times addUp(ArrayRef<Timeline> commands) {
  Times times{};
  for (const Timeline &timeline : commands) {
    for (const Timeline::Phase &phase : timeline.phases)
      if (phase.name != "compile")
        times[activityOf(phase.name, timeline.command)] += ownSeconds(phase, timeline);
    for (const Timeline::Task &task : timeline.tasks)
      times[BackEnds] += task.seconds;
  }
  return times;
}

/// Returns when the first command started, and how long it was until the last ended.
std::pair<double, double> spanOf(ArrayRef<Timeline> commands) {
  double start = std::ranges::min(commands, {}, &Timeline::startedAt).startedAt, seconds = 0;
  for (const Timeline &timeline : commands)
    seconds = std::max(seconds, timeline.startedAt - start + *timeline.length);
  return {start, seconds};
}

std::vector<const Timeline *> slowestFirst(ArrayRef<Timeline> commands) {
  std::vector<const Timeline *> order;
  append_range(order, make_pointer_range(commands));
  std::ranges::stable_sort(order, std::greater(), &Timeline::length);
  return order;
}

/// What the commands have used and counted together.
struct Totals {
  explicit Totals(ArrayRef<Timeline> commands) {
    for (const Timeline &timeline : commands) {
      cpuSeconds += timeline.cpuSeconds;
      savedSeconds += timeline.savedSeconds;
      timed += timeline.cpuSeconds > 0;
      for (const auto &[id, count] : timeline.counters)
        counters[id] += count;
    }
  }

  double cpuSeconds = 0, savedSeconds = 0;
  /// So many commands have their CPU time, which older files lack.
  size_t timed = 0;
  Counters counters;
};

constexpr std::pair<Counter, StringLiteral> entryKinds[] = {
    {Counter::CommandHit, "whole commands"},
    {Counter::BucketHit, "buckets"},
    {Counter::HostHit, "host back ends"},
    {Counter::ImageHit, "images"},
    {Counter::AssemblerHit, "runs of ptxas"}};

double rateOf(HitsAndMisses counts) {
  return static_cast<double>(counts.hits) / static_cast<double>(counts.hits + counts.misses);
}

void writeTotals(ArrayRef<Timeline> commands, raw_ostream &stream) {
  Totals totals(commands);
  if (totals.timed > 0) {
    stream << formatv("CPU time: {0:F1} s, and {1:F1} s saved", totals.cpuSeconds,
                      totals.savedSeconds);
    if (totals.timed < commands.size())
      stream << formatv(", in the {0} of {1} commands that record it", totals.timed,
                        commands.size());
    stream << '\n';
  }
  HitsAndMisses all = addUpEntries(totals.counters);
  if (all.hits + all.misses == 0)
    return;
  std::vector<std::string> kinds;
  for (const auto &[hit, name] : entryKinds) {
    uint64_t hits = countOf(totals.counters, hit);
    if (uint64_t sought = hits + countOf(totals.counters, missOf(hit)))
      kinds.push_back(formatv("{0} of {1} {2}", hits, sought, name));
  }
  stream << formatv("Hit rate: {0:P0} ({1})\n", rateOf(all), join(kinds, ", "));
}

/// Only a SYCL link has tasks and no architecture. An image counts once for each of its tools.
std::string describeImages(const Timeline &timeline) {
  if (timeline.tasks.empty())
    return "no device code to compile";
  return formatv("{0} of {1} images compiled",
                 std::ranges::count(timeline.tasks, false, &Timeline::Task::hit),
                 timeline.tasks.size());
}

/// The stored report has its own `noun` for buckets.
std::string outcomeOf(const Timeline &timeline, StringRef noun) {
  if (!timeline.command.reason.empty())
    return "unchanged: " + timeline.command.reason;
  if (timeline.architectures.empty())
    return describeImages(timeline);
  std::string names =
      join(map_range(timeline.architectures, std::mem_fn(&Timeline::Architecture::name)), ", ");
  if (timeline.hit)
    return names + ": all from the cache";
  return formatv("{0}: {1} of {2} {3} compiled", names,
                 std::ranges::count(timeline.tasks, false, &Timeline::Task::hit),
                 timeline.tasks.size(), noun);
}

} // namespace

json::Object describeBuild(ArrayRef<Timeline> commands) {
  auto [start, seconds] = spanOf(commands);
  json::Array activities, list;
  for (auto [name, time] : zip_equal(activityNames, addUp(commands)))
    activities.push_back(json::Object{{"name", name}, {"seconds", time}});
  for (const Timeline *timeline : slowestFirst(commands))
    list.push_back(json::Object{{"id", jsonText(timeline->command.id)},
                                {"kind", jsonText(timeline->command.kind)},
                                {"subject", jsonText(timeline->command.subject)},
                                {"start", timeline->startedAt - start},
                                {"seconds", *timeline->length},
                                {"outcome", jsonText(outcomeOf(*timeline, "units"))}});
  json::Object build{
      {"seconds", seconds}, {"activities", std::move(activities)}, {"commands", std::move(list)}};
  Totals totals(commands);
  if (totals.timed > 0) {
    build["cpuSeconds"] = totals.cpuSeconds;
    build["savedSeconds"] = totals.savedSeconds;
  }
  if (HitsAndMisses all = addUpEntries(totals.counters); all.hits + all.misses > 0) {
    build["hits"] = all.hits;
    build["misses"] = all.misses;
    build["hitRate"] = rateOf(all);
  }
  json::Object counters;
  for (const auto &[id, count] : totals.counters)
    counters[id] = count;
  build["counters"] = std::move(counters);
  return build;
}

void writeBuildSummary(ArrayRef<Timeline> commands, raw_ostream &stream) {
  Times times = addUp(commands);
  double total = std::accumulate(times.begin(), times.end(), 0.0);
  stream << formatv("{0} command{1} in {2:F1} s, with {3:F1} s of work:\n", commands.size(),
                    commands.size() == 1 ? "" : "s", spanOf(commands).second, total);
  for (auto [name, time] : zip_equal(activityNames, times))
    if (time > 0)
      stream << formatv("{0,9:F1} s {1,4:P0}  {2}\n", time, time / total, name);
  writeTotals(commands, stream);

  constexpr size_t mostShown = 10;
  stream << "\nThe slowest commands:\n";
  std::vector<const Timeline *> order = slowestFirst(commands);
  for (const Timeline *timeline : ArrayRef(order).take_front(mostShown)) {
    stream << formatv("{0,9:F1} s  ", *timeline->length);
    for (char byte : timeline->command.subject + " (" + outcomeOf(*timeline, "buckets") + ")")
      stream << (static_cast<unsigned char>(byte) < ' ' ? '?' : byte);
    stream << '\n';
  }
}

namespace {

constexpr size_t none = SIZE_MAX;

/// Returns the longest chain of units that began in `phase`, in which each waits for the one
/// before. A unit waits only for units with lower numbers.
std::vector<size_t> longestChain(ArrayRef<Timeline::Task> units, const Timeline::Phase &phase) {
  struct Chain {
    double seconds = 0;
    size_t last = none;

    bool operator<(const Chain &other) const { return seconds < other.seconds; }
  };
  DenseMap<size_t, Chain> ending;
  DenseMap<size_t, size_t> previous;
  Chain longest, longestCallable;
  for (auto [number, unit] : enumerate(units)) {
    if (unit.start < phase.start || unit.start >= phase.start + phase.seconds)
      continue;
    Chain before = unit.waitsForAllFunctions ? longestCallable : Chain();
    for (uint32_t needed : unit.needs)
      before = std::max(before, ending.lookup(needed));
    previous[number] = before.last;
    Chain chain = ending[number] = {before.seconds + unit.seconds, number};
    longest = std::max(longest, chain);
    if (unit.isCallable)
      longestCallable = std::max(longestCallable, chain);
  }

  std::vector<size_t> chain;
  for (size_t at = longest.last; at != none; at = previous.lookup(at))
    chain.push_back(at);
  std::ranges::reverse(chain);
  return chain;
}

/// Returns the steps that the link would have to take in turn with any number of workers.
json::Array criticalPath(const Timeline &timeline) {
  json::Array steps;
  for (auto [number, phase] : enumerate(timeline.phases)) {
    if (phase.name != "compile") {
      steps.push_back(json::Object{{"phase", number}, {"seconds", phase.seconds}});
      continue;
    }
    for (size_t unit : longestChain(timeline.tasks, phase))
      steps.push_back(json::Object{{"unit", unit}, {"seconds", timeline.tasks[unit].seconds}});
  }
  return steps;
}

} // namespace

json::Object describeLink(const Timeline &timeline) {
  json::Object link = timeline.toJson();
  link.erase("version");
  for (auto [unit, row] : zip_equal(timeline.tasks, *link.getArray("units")))
    if (std::string readable = readableName(unit.name); readable != unit.name)
      (*row.getAsObject())["demangled"] = jsonText(readable);
  link["criticalPath"] = criticalPath(timeline);
  return link;
}

} // namespace kerf
