#include "sycl/cache/ImageBatch.h"

#include "support/OutputFiles.h"
#include "support/Path.h"
#include "support/Scratch.h"
#include "support/Threads.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <poll.h>

using namespace llvm;

namespace kerf::sycl {
namespace {

Error write(StringRef path, StringRef contents) {
  OutputFiles files;
  if (Error error = files.write(path, contents))
    return error;
  return files.commit();
}

Expected<ProcessResult> runOne(const ImageTool &tool, ArrayRef<std::string> command, Cache &cache) {
  std::optional<CacheableCall> call =
      cache.isEnabled() ? asCacheableCall(tool, command) : std::nullopt;
  if (!call)
    return runProgram(command, RunOptions{.listsLibraries = false});
  std::optional<ToolResult> earlier = loadEarlierRun(cache, *call);
  if (!earlier)
    return runAndStore(cache, *call);
  if (Error error = write(call->image.output, earlier->output))
    return error;
  return ProcessResult{.out = std::move(earlier->out), .err = std::move(earlier->err)};
}

/// Returns the files that the calls from this one on will read, unless an earlier call has done so.
std::vector<std::string> takeInputs(const ImageTool &tool, StringRef input, StringRef translated) {
  std::vector<std::string> inputs;
  if (!tool.translates) {
    std::string list = expectedToOptional(readFile(translated)).value_or("");
    std::ignore = sys::fs::remove(translated);
    SmallVector<StringRef> paths;
    SplitString(list, paths, "\n");
    return {paths.begin(), paths.end()};
  }
  // The images of PREFIX.table are PREFIX_N.bc and PREFIX_esimd_N.bc.
  StringRef prefix = input.rsplit('_').first;
  prefix.consume_back("_esimd");
  std::string table = expectedToOptional(readFile((prefix + ".table").str())).value_or("");
  for (StringRef row : drop_begin(split(StringRef(table).rtrim('\n'), '\n')))
    inputs.push_back(row.split('|').first.str());
  if (inputs.empty() || inputs.front() != input)
    inputs.clear();
  return inputs;
}

} // namespace

Expected<ProcessResult> runBatch(const ImageTool &tool, ArrayRef<std::vector<std::string>> commands,
                                 const BatchOptions &options) {
  // The largest image goes first, so that the threads end together.
  std::vector<std::pair<uint64_t, size_t>> order;
  for (auto [number, command] : enumerate(commands)) {
    uint64_t size = 0;
    if (std::optional<ImageCall> call = recognize(tool.syntax, ArrayRef(command).drop_front()))
      std::ignore = sys::fs::file_size(call->input, size);
    order.emplace_back(size, number);
  }
  llvm::sort(order, std::greater());

  std::vector<ProcessResult> results(commands.size());
  std::atomic<size_t> next = 0;
  auto runNext = [&]() -> Error {
    size_t place = next++;
    if (place >= order.size())
      return Error::success();
    size_t number = order[place].second;
    Error error = runOne(tool, commands[number], options.cache).moveInto(results[number]);
    if (error || results[number].status != 0)
      next = order.size();
    return error;
  };
  // Each thread but the first needs a slot for each command.
  std::mutex slotsMutex;
  auto work = [&](unsigned thread) -> Error {
    JobSlots *slots = thread > 0 ? options.slots : nullptr;
    while (next < order.size()) {
      if (std::unique_lock lock(slotsMutex); slots && !slots->tryTake()) {
        lock.unlock();
        ::poll(nullptr, 0, /*timeout=*/10);
        continue;
      }
      Error error = runNext();
      if (std::scoped_lock lock(slotsMutex); slots)
        slots->giveBack();
      if (error)
        return error;
    }
    return Error::success();
  };
  Error error = runThreads(std::clamp<size_t>(order.size(), 1, threadCount(options.threads)), work);
  options.cache.trim();
  if (error)
    return error;
  ProcessResult all;
  for (const ProcessResult &result : results) {
    all.out += result.out;
    all.err += result.err;
    all.status = all.status ? all.status : result.status;
  }
  return all;
}

Error workAhead(const ImageTool &tool, const CacheableCall &call, StringRef folder,
                const BatchOptions &options) {
  std::string translated = pathIn(folder, "translated"), outputs;
  std::vector<std::vector<std::string>> commands;
  for (const std::string &input : takeInputs(tool, call.image.input, translated)) {
    std::string output =
        pathIn(folder,
               (sys::path::stem(input) + "-ahead" + sys::path::extension(call.image.output)).str());
    outputs += output + "\n";
    std::vector<std::string> &words = commands.emplace_back();
    for (StringRef word : call.command)
      words.push_back(
          join(split(join(split(word, call.image.output), output), call.image.input), input));
  }
  if (commands.size() < 2)
    return Error::success();
  if (Error error = runBatch(tool, commands, options).takeError())
    return error;
  return tool.translates ? write(translated, outputs) : Error::success();
}

} // namespace kerf::sycl
