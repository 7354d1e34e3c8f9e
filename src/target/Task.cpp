#include "target/Task.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

Record unpackList(StringRef bytes) { return unpack(bytes).value_or(Record()); }

std::string packFlag(bool flag) { return flag ? "1" : ""; }

std::string packSummaries(ArrayRef<Summary> summaries) {
  Record fields;
  for (const auto &[function, facts, attributes, savesNothing] : summaries)
    fields.insert(fields.end(), {function, facts, attributes, packFlag(savesNothing)});
  return pack(fields);
}

std::vector<Summary> unpackSummaries(StringRef bytes) {
  Record fields = unpackList(bytes);
  std::vector<Summary> summaries;
  for (ArrayRef<std::string> rest = fields; rest.size() >= 4; rest = rest.drop_front(4))
    summaries.push_back({rest[0], rest[1], rest[2], !rest[3].empty()});
  return summaries;
}

std::string packSharedCallees(ArrayRef<SharedCallee> callees) {
  Record fields;
  for (const auto &[function, isCalled, savesNothing, inherited, arguments] : callees)
    fields.insert(fields.end(), {function, packFlag(isCalled), packFlag(savesNothing),
                                 pack(inherited), pack(arguments)});
  return pack(fields);
}

std::vector<SharedCallee> unpackSharedCallees(StringRef bytes) {
  Record fields = unpackList(bytes);
  std::vector<SharedCallee> callees;
  for (ArrayRef<std::string> rest = fields; rest.size() >= 5; rest = rest.drop_front(5))
    callees.push_back(
        {rest[0], !rest[1].empty(), !rest[2].empty(), unpackList(rest[3]), unpackList(rest[4])});
  return callees;
}

std::string packMaxima(const Maxima &maxima) { return join(map_range(maxima, itostr), " "); }

std::optional<Maxima> unpackMaxima(StringRef text) {
  Maxima maxima = {};
  for (int64_t &maximum : maxima)
    if ((text = text.ltrim()).consumeInteger(10, maximum))
      return std::nullopt;
  return maxima;
}

} // namespace

Record TaskRequest::toRecord() && {
  Record record = {"",
                   utostr(to_underlying(work)),
                   packSummaries(callees),
                   packSharedCallees(sharedCallees),
                   maxima ? packMaxima(*maxima) : "",
                   pack(indirectTargets)};
  record.front() = std::move(module);
  return record;
}

std::optional<TaskRequest> TaskRequest::fromRecord(Record record) {
  uint8_t work = 0;
  if (record.size() != 6 || !to_integer(record[1], work) ||
      work > to_underlying(Work::GenerateAlone) || (!record[4].empty() && !unpackMaxima(record[4])))
    return std::nullopt;
  return TaskRequest{std::move(record[0]),       static_cast<Work>(work),
                     unpackSummaries(record[2]), unpackSharedCallees(record[3]),
                     unpackMaxima(record[4]),    unpackList(record[5])};
}

Record TaskResult::toRecord() && {
  Record record = {"",    packSummaries(summaries), packMaxima(maxima), pack(warnings),
                   error, needsWholeModule,         pack(foundCallees), outline};
  record.front() = std::move(code);
  return record;
}

std::optional<TaskResult> TaskResult::fromRecord(Record record) {
  std::optional<Maxima> maxima = record.size() == 8 ? unpackMaxima(record[2]) : std::nullopt;
  if (!maxima)
    return std::nullopt;
  return TaskResult{std::move(record[0]),
                    unpackSummaries(record[1]),
                    *maxima,
                    unpackList(record[3]),
                    record[4],
                    record[5],
                    unpackList(record[6]),
                    std::move(record[7])};
}

} // namespace kerf
