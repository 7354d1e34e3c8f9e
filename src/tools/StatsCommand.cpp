// `kerf stats` shows what the commands that have used a cache have done.

#include "pause/Registry.h"
#include "store/Folder.h"
#include "store/Totals.h"
#include "support/Json.h"
#include "support/Url.h"
#include "tools/Tool.h"

#include "llvm/Support/Chrono.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

#include <numeric>

using namespace llvm;

namespace kerf {
namespace {

struct Stats {
  const Settings &settings;
  Counters totals;
  Usage usage;
  /// These are the bytes of each paused front end.
  std::vector<uint64_t> paused;

  uint64_t operator[](Counter counter) const { return countOf(totals, counter); }
  double secondsOf(const char *id) { return static_cast<double>(totals[id]) / 1e3; }
  uint64_t pausedBytes() const { return std::reduce(paused.begin(), paused.end()); }
  /// The reasons that have come up most often are first.
  std::vector<CounterRow> refusals() const;
  uint64_t declined() const;
};

std::vector<CounterRow> Stats::refusals() const {
  std::vector<CounterRow> rows;
  for (const CounterRow &row : counterTable())
    if (isRefusal(row.counter) && (*this)[row.counter])
      rows.push_back(row);
  std::ranges::stable_sort(rows, std::greater(),
                           [&](const CounterRow &row) { return (*this)[row.counter]; });
  return rows;
}

uint64_t Stats::declined() const {
  uint64_t sum = 0;
  for (const CounterRow &row : refusals())
    sum += (*this)[row.counter];
  return sum;
}

void printJson(Stats &stats) {
  auto [hits, misses] = addUpEntries(stats.totals);
  json::Object reasons, counters;
  for (const CounterRow &row : stats.refusals())
    reasons[row.id] = stats[row.counter];
  for (const CounterRow &row : counterTable())
    counters[row.id] = stats[row.counter];
  uint64_t remoteHits = std::min(hits, stats[Counter::RemoteHit]);
  json::Object object{
      {"version", 1},
      {"hits", hits},
      {"misses", misses},
      {"since", stats.totals[sinceId]},
      {"served", stats[Counter::Served]},
      {"declined", stats.declined()},
      {"declinedByReason", std::move(reasons)},
      {"local", json::Object{{"hits", hits - remoteHits}, {"misses", misses + remoteHits}}},
      {"remote", json::Object{{"hits", stats[Counter::RemoteHit]},
                              {"misses", stats[Counter::RemoteMiss]},
                              {"failures", stats[Counter::RemoteFailure]}}},
      {"failedStores", stats[Counter::StoreFailed]},
      {"cpuSeconds", stats.secondsOf(cpuId)},
      {"savedSeconds", stats.secondsOf(savedId)},
      {"paused", json::Object{{"processes", stats.paused.size()}, {"bytes", stats.pausedBytes()}}},
      {"cache", json::Object{{"folder", jsonText(stats.settings.cacheFolder)},
                             {"entries", stats.usage.entries},
                             {"bytes", stats.usage.bytes},
                             {"limit", stats.settings.cacheSize}}},
      {"counters", std::move(counters)}};
  json::OStream(outs(), /*IndentSize=*/2).value(std::move(object));
  outs() << '\n';
}

void printRow(StringRef title, const Twine &value) {
  outs() << formatv("{0,-28} {1}\n", title, value.str());
}

void printRate(StringRef title, uint64_t hits, uint64_t misses) {
  std::string rate = hits + misses ? formatv(" ({0}%)", 100 * hits / (hits + misses)).str() : "";
  printRow(title, Twine(hits) + " of " + Twine(hits + misses) + rate);
}

std::string mebibytes(uint64_t bytes) {
  return formatv("{0:F1} MiB", static_cast<double>(bytes) / (1 << 20));
}

void printText(Stats &stats) {
  const Settings &settings = stats.settings;
  printRow("Cache", settings.cacheFolder + ", " + mebibytes(stats.usage.bytes) + " of " +
                        mebibytes(settings.cacheSize));
  if (!settings.remote.empty())
    printRow("Server", withoutSecrets(settings.remote));
  if (auto since = static_cast<std::time_t>(stats.totals[sinceId]))
    printRow("Since", formatv("{0:%Y-%m-%d %H:%M}", sys::TimePoint<>(sys::toTimePoint(since))));
  printRow("Commands served", Twine(stats[Counter::Served]));
  printRow("Commands declined", Twine(stats.declined()));
  for (const CounterRow &row : stats.refusals())
    printRow(("  " + row.id).str(), Twine(stats[row.counter]) + " (" + row.text + ")");

  auto [hits, misses] = addUpEntries(stats.totals);
  printRate("Hits", hits, misses);
  for (auto [title, hit] : {std::pair("  Whole commands", Counter::CommandHit),
                            {"  Buckets", Counter::BucketHit},
                            {"  The host's back ends", Counter::HostHit},
                            {"  SYCL images", Counter::ImageHit},
                            {"  Runs of ptxas", Counter::AssemblerHit}})
    if (stats[hit] || stats[missOf(hit)])
      printRate(title, stats[hit], stats[missOf(hit)]);
  printRow("Misses", Twine(misses));
  if (!settings.remote.empty() || stats[Counter::RemoteHit] || stats[Counter::RemoteMiss]) {
    uint64_t remoteHits = std::min(hits, stats[Counter::RemoteHit]);
    printRate("Local hits", hits - remoteHits, misses + remoteHits);
    printRate("Remote hits", stats[Counter::RemoteHit], stats[Counter::RemoteMiss]);
    printRow("Failed requests", Twine(stats[Counter::RemoteFailure]));
  }
  printRow("Failed stores", Twine(stats[Counter::StoreFailed]));
  printRate("Front ends forked", stats[Counter::FrontEndHit], stats[Counter::FrontEndMiss]);
  printRow("Paused processes", Twine(stats.paused.size()) + ", " + mebibytes(stats.pausedBytes()));
  printRow("CPU time used", formatv("{0:F1} s", stats.secondsOf(cpuId)));
  printRow("CPU time saved", formatv("{0:F1} s", stats.secondsOf(savedId)));
}

} // namespace

Error runStats(Tool &tool) {
  cl::opt<bool> zero("zero", cl::desc("Set the counts to zero"));
  cl::opt<bool> asJson("json", cl::desc("Print JSON"));
  tool.parseFlags("Shows what kerf has served, declined and saved with this cache.\n");
  const Settings &settings = tool.settings;
  if (Error error = settings.check())
    return error;
  if (settings.cacheFolder.empty())
    return makeError("the cache is off: KERF_NO_CACHE is set, or there is no home folder");
  if (Error error = zero ? zeroTotals(settings) : Error::success(); error || (zero && !asJson))
    return error;

  Stats stats{settings, {}, measure(settings.cacheFolder + "/v1")};
  if (Error error = readTotals(settings).moveInto(stats.totals))
    return error;
  if (std::optional<Registry> registry = Registry::openIfUsed(settings))
    stats.paused = registry->measure();
  (asJson ? printJson : printText)(stats);
  return Error::success();
}

} // namespace kerf
