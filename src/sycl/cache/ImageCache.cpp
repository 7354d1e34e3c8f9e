#include "sycl/cache/ImageCache.h"

#include "support/Scratch.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// The compiler driver's file names are random, so a key has them only if the result shows them.
bool showsFileNames(const ToolResult &result, const ImageCall &call) {
  for (StringRef text : {StringRef(result.output), StringRef(result.out), StringRef(result.err)})
    if (text.contains(sys::path::stem(call.input)) || text.contains(sys::path::stem(call.output)))
      return true;
  return false;
}

Key withFileNames(Key key, const ImageCall &call) {
  key.add(call.input).add(call.output);
  return key;
}

void store(Cache &cache, const Key &key, const ImageCall &call, const ProcessResult &run) {
  std::optional<std::string> output = expectedToOptional(readFile(call.output));
  std::optional<std::vector<std::string>> dependencies = dependenciesOf(run.libraries);
  if (!output || !dependencies)
    return;
  ToolResult result{std::move(*output), run.out, run.err, std::move(*dependencies)};
  storeResult(cache, showsFileNames(result, call) ? withFileNames(key, call) : key, result);
  cache.trim();
}

} // namespace

std::optional<CacheableCall> asCacheableCall(const ImageTool &tool, ArrayRef<std::string> command) {
  if (std::optional<ImageCall> image = recognize(tool.syntax, command.drop_front()))
    if (std::optional<Key> key = keyOf(tool, command.front(), *image))
      return CacheableCall{command.vec(), std::move(*image), std::move(*key)};
  return std::nullopt;
}

std::optional<ToolResult> loadEarlierRun(const Cache &cache, const CacheableCall &call) {
  if (std::optional<ToolResult> result = loadResult(cache, call.key))
    return result;
  return loadResult(cache, withFileNames(call.key, call.image));
}

Expected<ProcessResult> runAndStore(Cache &cache, const CacheableCall &call) {
  // The compiler driver creates the output beforehand, so only a change shows that the tool wrote
  // it.
  std::string before = fileIdentity(call.image.output);
  Expected<ProcessResult> run = runProgram(call.command);
  if (run && run->status == 0 && fileIdentity(call.image.output) != before)
    store(cache, call.key, call.image, *run);
  return run;
}

} // namespace kerf::sycl
