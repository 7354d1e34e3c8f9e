#include "target/Task.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {
namespace {

Record unpackList(StringRef bytes) { return unpack(bytes).value_or(Record()); }

std::string packSummaries(ArrayRef<Summary> summaries) {
  Record fields;
  for (const Summary &summary : summaries)
    fields.insert(fields.end(), {summary.function, summary.contents});
  return pack(fields);
}

std::vector<Summary> unpackSummaries(StringRef bytes) {
  Record fields = unpackList(bytes);
  std::vector<Summary> summaries;
  for (size_t field = 0; field + 1 < fields.size(); field += 2)
    summaries.push_back({fields[field], fields[field + 1]});
  return summaries;
}

std::string packNumber(std::optional<uint64_t> number) { return number ? utostr(*number) : ""; }

std::optional<uint64_t> unpackNumber(StringRef text) {
  uint64_t number = 0;
  return to_integer(text, number) ? std::optional(number) : std::nullopt;
}

std::string packSharedCallees(ArrayRef<SharedCallee> callees) {
  Record fields;
  for (const SharedCallee &callee : callees) {
    Record kernels, parameters;
    for (const Record &kernel : callee.kernels)
      kernels.push_back(pack(kernel));
    for (const Parameter &parameter : callee.parameters)
      parameters.insert(parameters.end(),
                        {packNumber(parameter.number), packNumber(parameter.addressSpace)});
    fields.insert(fields.end(), {callee.function, pack(kernels), pack(parameters)});
  }
  return pack(fields);
}

std::vector<SharedCallee> unpackSharedCallees(StringRef bytes) {
  Record fields = unpackList(bytes);
  std::vector<SharedCallee> callees;
  for (size_t field = 0; field + 2 < fields.size(); field += 3) {
    SharedCallee &callee = callees.emplace_back(SharedCallee{fields[field]});
    append_range(callee.kernels, map_range(unpackList(fields[field + 1]), unpackList));
    Record parameters = unpackList(fields[field + 2]);
    for (size_t first = 0; first + 1 < parameters.size(); first += 2)
      callee.parameters.push_back(
          {unpackNumber(parameters[first]), unpackNumber(parameters[first + 1])});
  }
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

Record TaskRequest::toRecord() const {
  return {module,
          packSummaries(callees),
          pack(aliases),
          pack(savingNothing),
          maxima ? packMaxima(*maxima) : "",
          utostr(to_underlying(work)),
          packSharedCallees(sharedCallees),
          packSummaries(calleeAttributes)};
}

std::optional<TaskRequest> TaskRequest::fromRecord(Record record) {
  uint8_t work = 0;
  if (record.size() != 8 || !to_integer(record[5], work) ||
      work > to_underlying(Work::FinishAndGenerate) ||
      (!record[4].empty() && !unpackMaxima(record[4])))
    return std::nullopt;
  return TaskRequest{std::move(record[0]),           unpackSummaries(record[1]),
                     unpackList(record[2]),          unpackList(record[3]),
                     unpackMaxima(record[4]),        static_cast<Work>(work),
                     unpackSharedCallees(record[6]), unpackSummaries(record[7])};
}

Record TaskResult::toRecord() && {
  Record record = {"",
                   packSummaries(summaries),
                   packMaxima(maxima),
                   pack(warnings),
                   error,
                   needsWholeModule,
                   packSummaries(attributes),
                   utostr(aspects.instructions),
                   utostr(aspects.attributes),
                   utostr(aspects.debugLines),
                   utostr(aspects.constants)};
  record.front() = std::move(code);
  return record;
}

std::optional<TaskResult> TaskResult::fromRecord(Record record) {
  std::optional<Maxima> maxima = record.size() == 11 ? unpackMaxima(record[2]) : std::nullopt;
  if (!maxima)
    return std::nullopt;
  auto hash = [&](size_t field) { return unpackNumber(record[field]).value_or(0); };
  return TaskResult{std::move(record[0]),
                    unpackSummaries(record[1]),
                    *maxima,
                    unpackList(record[3]),
                    record[4],
                    record[5],
                    unpackSummaries(record[6]),
                    {hash(7), hash(8), hash(9), hash(10)}};
}

} // namespace kerf
