#include "settings/Counters.h"

using namespace llvm;

namespace kerf {

constexpr CounterRow counterRows[] = {
    {Counter::CommandHit, "command_hit", "whole commands from the cache"},
    {Counter::CommandMiss, "command_miss", "commands not in the cache"},
    {Counter::BucketHit, "bucket_hit", "buckets from the cache"},
    {Counter::BucketMiss, "bucket_miss", "buckets compiled"},
    {Counter::HostHit, "host_hit", "host back ends from the cache"},
    {Counter::HostMiss, "host_miss", "host back ends run"},
    {Counter::ImageHit, "image_hit", "SYCL images from the cache"},
    {Counter::ImageMiss, "image_miss", "SYCL images compiled"},
    {Counter::AssemblerHit, "ptxas_hit", "runs of ptxas from the cache"},
    {Counter::AssemblerMiss, "ptxas_miss", "runs of ptxas"},
    {Counter::FrontEndHit, "front_end_hit", "front ends forked from paused ones"},
    {Counter::FrontEndMiss, "front_end_miss", "front ends started anew"},
    {Counter::RemoteHit, "remote_hit", "entries from the server"},
    {Counter::RemoteMiss, "remote_miss", "entries that the server lacked"},
    {Counter::RemoteFailure, "remote_failure", "failed requests to the server"},
    {Counter::StoreFailed, "store_failed", "entries that could not be stored"},
    {Counter::Served, "served", "commands served"},
    {Counter::Disabled, "disabled", "kerf is disabled"},
    {Counter::NoDeviceCode, "no_device_code", "no device code that kerf serves"},
    {Counter::NoObject, "no_object", "makes no device object"},
    {Counter::UnknownProgram, "unknown_program", "unknown compiler or wrapper"},
    {Counter::OldToolchain, "old_toolchain", "toolchain too old"},
    {Counter::Stream, "stream", "reads or writes a stream"},
    {Counter::SideOutput, "side_output", "writes more than kerf can keep"},
    {Counter::WholeModule, "whole_module", "a flag needs the whole module or a file"},
    {Counter::DriverError, "driver_error", "the driver reports an error"},
    {Counter::DriverFiles, "driver_files", "the driver handles files itself"},
    {Counter::Output, "output", "the output cannot be replaced"},
    {Counter::Message, "message", "only the compiler can give a message"},
    {Counter::LinkOption, "link_option", "an option of the link"},
    {Counter::LinkInput, "link_input", "an input of the link"},
    {Counter::MostlyData, "mostly_data", "much data and little code"},
    {Counter::Failed, "failed", "the code has errors, or kerf failed"},
};
static_assert(std::ranges::is_sorted(counterRows, {}, &CounterRow::counter) &&
              std::size(counterRows) == to_underlying(Counter::Failed) + 1);

ArrayRef<CounterRow> counterTable() { return counterRows; }

uint64_t countOf(const Counters &counters, Counter counter) {
  auto found = counters.find(rowOf(counter).id.str());
  return found == counters.end() ? 0 : found->second;
}

HitsAndMisses addUpEntries(const Counters &counters) {
  HitsAndMisses sum;
  for (Counter hit : {Counter::CommandHit, Counter::BucketHit, Counter::HostHit, Counter::ImageHit,
                      Counter::AssemblerHit}) {
    sum.hits += countOf(counters, hit);
    sum.misses += countOf(counters, missOf(hit));
  }
  return sum;
}

void Refusal::add(Counter kind, const Twine &words) {
  if (reason.empty())
    *this = {kind, words.str()};
}

Refusal Refusal::of(Error error) {
  Refusal refusal;
  handleAllErrors(
      std::move(error), [&](const Declined &each) { refusal.add(each.counter, each.message()); },
      [&](const ErrorInfoBase &each) { refusal.add(Counter::Failed, each.message()); });
  return refusal;
}

std::string Refusal::toText() const { return rowOf(counter).id.str() + '\0' + reason; }

Refusal Refusal::fromText(StringRef text) {
  auto [id, reason] = text.split('\0');
  const CounterRow *row = std::ranges::find(counterRows, id, &CounterRow::id);
  return row == std::end(counterRows) ? Refusal{.reason = text.str()}
                                      : Refusal{row->counter, reason.str()};
}

} // namespace kerf
