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
          utostr(to_underlying(work))};
}

std::optional<TaskRequest> TaskRequest::fromRecord(Record record) {
  uint8_t work = 0;
  if (record.size() != 6 || !to_integer(record[5], work) ||
      work > to_underlying(Work::GenerateAlone) || (!record[4].empty() && !unpackMaxima(record[4])))
    return std::nullopt;
  return TaskRequest{std::move(record[0]),  unpackSummaries(record[1]), unpackList(record[2]),
                     unpackList(record[3]), unpackMaxima(record[4]),    static_cast<Work>(work)};
}

Record TaskResult::toRecord() const {
  return {code,  packSummaries(summaries), packMaxima(maxima), pack(warnings),
          error, needsWholeModule};
}

std::optional<TaskResult> TaskResult::fromRecord(Record record) {
  std::optional<Maxima> maxima = record.size() == 6 ? unpackMaxima(record[2]) : std::nullopt;
  if (!maxima)
    return std::nullopt;
  return TaskResult{std::move(record[0]),
                    unpackSummaries(record[1]),
                    *maxima,
                    unpackList(record[3]),
                    record[4],
                    record[5]};
}

} // namespace kerf
