#include "report/LinkReport.h"

#include "support/Demangle.h"
#include "support/Json.h"

using namespace llvm;

namespace kerf {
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
