#include "compile/Timeline.h"

#include "support/Json.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

constexpr int statsFormatVersion = 1;

static StringRef outcome(bool hit) { return hit ? "hit" : "miss"; }

void Timeline::endPhase(StringRef name) {
  double start = phases.empty() ? 0 : phases.back().start + phases.back().seconds;
  phases.push_back({name.str(), start, now() - start});
}

void Timeline::writeStats(raw_ostream &stream) const {
  json::Array phaseList, unitList;
  for (const Phase &phase : phases)
    phaseList.push_back(
        json::Object{{"name", phase.name}, {"start", phase.start}, {"seconds", phase.seconds}});
  for (const Unit &unit : units)
    unitList.push_back(json::Object{{"name", jsonText(unit.name)},
                                    {"functions", unit.functions},
                                    {"instructions", unit.instructions},
                                    {"needs", unit.needs},
                                    {"waitsForAllFunctions", unit.waitsForAllFunctions},
                                    {"optimizes", unit.optimizes},
                                    {"cache", outcome(unit.hit)},
                                    {"worker", unit.worker},
                                    {"start", unit.start},
                                    {"seconds", unit.seconds}});
  int64_t hits = std::ranges::count(units, true, &Unit::hit);
  json::OStream(stream, /*IndentSize=*/2)
      .value(json::Object{{"version", statsFormatVersion},
                          {"seconds", now()},
                          {"cache", outcome(hit)},
                          {"hits", hits},
                          {"misses", std::ssize(units) - hits},
                          {"phases", std::move(phaseList)},
                          {"units", std::move(unitList)}});
  stream << '\n';
}

void Timeline::writeTrace(raw_ostream &stream) const {
  json::Array events;
  auto add = [&](StringRef name, unsigned row, double start, double seconds, json::Object details) {
    constexpr double microseconds = 1e6;
    events.push_back(json::Object{{"name", jsonText(name)},
                                  {"ph", "X"},
                                  {"pid", 1},
                                  {"tid", row},
                                  {"ts", static_cast<int64_t>(start * microseconds)},
                                  {"dur", static_cast<int64_t>(seconds * microseconds)},
                                  {"args", std::move(details)}});
  };
  for (const Phase &phase : phases)
    add(phase.name, 0, phase.start, phase.seconds, {});
  for (const Unit &unit : units)
    add(unit.name, unit.worker + 1, unit.start, unit.seconds,
        json::Object{{"cache", outcome(unit.hit)}});
  json::OStream(stream).value(json::Object{{"traceEvents", std::move(events)}});
  stream << '\n';
}

} // namespace kerf
