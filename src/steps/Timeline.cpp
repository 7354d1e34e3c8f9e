#include "steps/Timeline.h"

#include "pause/Protocol.h"
#include "support/Json.h"

#include <algorithm>

using namespace llvm;

namespace kerf {

constexpr int statsFormatVersion = 1;

static StringRef outcome(bool hit) { return hit ? "hit" : "miss"; }

void Timeline::addFallback(StringRef reason) {
  if (!StringRef(fallback).contains(reason))
    fallback += ((fallback.empty() ? "" : "; ") + reason).str();
}

void Timeline::addChoice(const std::string &choice) {
  if (!is_contained(choices, choice))
    choices.push_back(choice);
}

void Timeline::absorb(Timeline part) {
  double delay = part.startedAt - startedAt;
  if (length && part.length)
    length = std::max(*length, delay + *part.length);
  if (!part.architectures.empty()) {
    hit = part.hit && (hit || architectures.empty());
    command.reason.clear();
  }
  uint32_t earlierTasks = tasks.size();
  unsigned earlierWorkers =
      tasks.empty() ? 0 : std::ranges::max(tasks, {}, &Task::worker).worker + 1;
  for (Task &task : part.tasks) {
    task.worker += earlierWorkers;
    for (uint32_t &needed : task.needs)
      needed += earlierTasks;
  }
  auto append = [&](auto &own, auto &added) {
    for (auto &item : added)
      own.emplace_back(std::move(item)).start += delay;
  };
  append(phases, part.phases);
  append(tasks, part.tasks);
  append(architectures, part.architectures);
  for (const std::string &choice : part.choices)
    addChoice(choice);
  append_range(reasons, part.reasons);
  addFallback(part.fallback);
  for (const auto &[id, count] : part.counters)
    counters[id] += count;
  cpuSeconds += part.cpuSeconds;
  savedSeconds += part.savedSeconds;
}

static json::Object withText(json::Object object, StringRef key, StringRef text) {
  if (!text.empty())
    object[key] = jsonText(text);
  return object;
}

static json::Array architecturesToJson(const Timeline &timeline) {
  json::Array list;
  for (const Timeline::Architecture &architecture : timeline.architectures) {
    auto count = [&](bool hit) {
      return count_if(timeline.tasks, [&](const Timeline::Task &task) {
        return task.architecture == architecture.name && task.hit == hit;
      });
    };
    list.push_back(json::Object{{"name", jsonText(architecture.name)},
                                {"start", architecture.start},
                                {"seconds", architecture.seconds},
                                {"cache", outcome(architecture.hit)},
                                {"hits", count(true)},
                                {"misses", count(false)}});
  }
  return list;
}

static json::Array tiesToJson(ArrayRef<NamedTie> ties) {
  json::Array list;
  for (const NamedTie &tie : ties)
    list.push_back(json::Object{
        {"first", jsonText(tie.first)}, {"second", jsonText(tie.second)}, {"reason", tie.reason}});
  return list;
}

json::Object Timeline::toJson() const {
  json::Array phaseList, unitList;
  for (const Phase &phase : phases)
    phaseList.push_back(withText(json::Object{{"name", jsonText(phase.name)},
                                              {"start", phase.start},
                                              {"seconds", phase.seconds}},
                                 "architecture", phase.architecture));
  for (const Task &unit : tasks) {
    json::Object row{{"name", jsonText(unit.name)},
                     {"functions", unit.functions},
                     {"instructions", unit.instructions},
                     {"needs", unit.needs},
                     {"waitsForAllFunctions", unit.waitsForAllFunctions},
                     {"callable", unit.isCallable},
                     {"optimizes", unit.optimizes},
                     {"cache", outcome(unit.hit)},
                     {"worker", unit.worker},
                     {"start", unit.start},
                     {"seconds", unit.seconds}};
    if (!unit.reason.empty())
      row["reason"] = jsonText(unit.reason);
    if (!unit.ties.empty())
      row["ties"] = tiesToJson(unit.ties);
    row = withText(withText(std::move(row), "source", unit.source), "tool", unit.tool);
    unitList.push_back(withText(std::move(row), "architecture", unit.architecture));
  }
  int64_t hits = std::ranges::count(tasks, true, &Task::hit);
  json::Object stats{{"version", statsFormatVersion},
                     {"seconds", length.value_or(now())},
                     {"cpuSeconds", cpuSeconds},
                     {"savedSeconds", savedSeconds},
                     {"cache", outcome(hit)},
                     {"engine", jsonText(engine)},
                     {"hits", hits},
                     {"misses", std::ssize(tasks) - hits},
                     {"startedAt", startedAt},
                     {"command", withText(json::Object{{"id", command.id},
                                                       {"kind", command.kind},
                                                       {"subject", jsonText(command.subject)}},
                                          "reason", command.reason)},
                     {"architectures", architecturesToJson(*this)},
                     {"phases", std::move(phaseList)},
                     {"units", std::move(unitList)}};
  json::Object counts;
  for (const auto &[id, count] : counters)
    counts[id] = count;
  stats["counters"] = std::move(counts);
  if (!fallback.empty())
    stats["fallback"] = jsonText(fallback);
  for (auto [key, list] : {std::pair("choices", &choices), {"reasons", &reasons}})
    if (!list->empty())
      stats[key] = json::Array(map_range(*list, [](StringRef text) { return jsonText(text); }));
  return stats;
}

void Timeline::writeStats(raw_ostream &stream) const {
  json::OStream(stream, /*IndentSize=*/2).value(toJson());
  stream << '\n';
}

// LLVM's `fromJSON` for vectors and fields finds these.
static bool fromJSON(const json::Value &value, NamedTie &tie, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("first", tie.first) && fields.map("second", tie.second) &&
         fields.map("reason", tie.reason);
}

static bool fromJSON(const json::Value &value, Timeline::Phase &phase, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("name", phase.name) && fields.map("start", phase.start) &&
         fields.map("seconds", phase.seconds) &&
         fields.mapOptional("architecture", phase.architecture);
}

static bool fromJSON(const json::Value &value, Timeline::Architecture &architecture,
                     json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string cache;
  bool isWhole = fields && fields.map("name", architecture.name) &&
                 fields.map("start", architecture.start) &&
                 fields.map("seconds", architecture.seconds) && fields.map("cache", cache);
  architecture.hit = cache == outcome(true);
  return isWhole;
}

static bool fromJSON(const json::Value &value, Timeline::Command &command, json::Path path) {
  json::ObjectMapper fields(value, path);
  return fields && fields.map("id", command.id) && fields.map("kind", command.kind) &&
         fields.map("subject", command.subject) && fields.mapOptional("reason", command.reason);
}

static bool fromJSON(const json::Value &value, Timeline::Task &unit, json::Path path) {
  json::ObjectMapper fields(value, path);
  std::string cache;
  std::vector<uint64_t> needs;
  uint64_t worker = 0;
  bool isWhole =
      fields && fields.map("name", unit.name) && fields.map("functions", unit.functions) &&
      fields.map("instructions", unit.instructions) && fields.map("needs", needs) &&
      fields.map("waitsForAllFunctions", unit.waitsForAllFunctions) &&
      fields.map("callable", unit.isCallable) && fields.map("optimizes", unit.optimizes) &&
      fields.map("cache", cache) && fields.map("worker", worker) &&
      fields.map("start", unit.start) && fields.map("seconds", unit.seconds) &&
      fields.mapOptional("reason", unit.reason) && fields.mapOptional("ties", unit.ties) &&
      fields.mapOptional("architecture", unit.architecture) &&
      fields.mapOptional("source", unit.source) && fields.mapOptional("tool", unit.tool);
  unit.needs.assign(needs.begin(), needs.end());
  unit.hit = cache == outcome(true);
  unit.worker = worker;
  return isWhole;
}

Expected<Timeline> Timeline::readStats(StringRef text) {
  Expected<json::Object> object = parseVersioned(text, statsFormatVersion);
  if (!object)
    return object.takeError();
  json::Value stats = std::move(*object);
  json::Path::Root root("stats");
  json::ObjectMapper fields(stats, root);
  Timeline timeline{.startedAt = 0, .engine = "native"};
  std::string cache;
  if (!fields.map("seconds", timeline.length.emplace()) || !fields.map("cache", cache) ||
      !fields.map("phases", timeline.phases) || !fields.map("units", timeline.tasks) ||
      !fields.mapOptional("fallback", timeline.fallback) ||
      !fields.mapOptional("startedAt", timeline.startedAt) ||
      !fields.mapOptional("command", timeline.command) ||
      !fields.mapOptional("architectures", timeline.architectures) ||
      !fields.mapOptional("counters", timeline.counters) ||
      !fields.mapOptional("cpuSeconds", timeline.cpuSeconds) ||
      !fields.mapOptional("savedSeconds", timeline.savedSeconds) ||
      !fields.mapOptional("engine", timeline.engine) ||
      !fields.mapOptional("reasons", timeline.reasons) ||
      !fields.mapOptional("choices", timeline.choices))
    return makeError("not the --stats of a link: " + toString(root.getError()));
  timeline.hit = cache == outcome(true);
  return timeline;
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
  for (const Task &unit : tasks)
    add(unit.name, unit.worker + 1, unit.start, unit.seconds,
        json::Object{{"cache", outcome(unit.hit)}});
  json::OStream(stream).value(json::Object{{"traceEvents", std::move(events)}});
  stream << '\n';
}

} // namespace kerf
