#include "sycl/cache/ImageCache.h"

#include "support/Path.h"
#include "support/Scratch.h"
#include "sycl/CompileIds.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf::sycl {
namespace {

/// What a result may show of its call, beyond the image and the options.
enum class Shown : uint8_t { Nothing, Ids, Folder, FileNames };

/// The driver's file names are random, and users have several build folders. So a key has these
/// only if the result shows them.
Shown findShown(const ToolResult &result, const CacheableCall &call) {
  std::string messages = result.out + result.err;
  auto shows = [&](StringRef text) {
    return StringRef(result.output).contains(text) || StringRef(messages).contains(text);
  };
  if (shows(sys::path::stem(call.image.input)) || shows(sys::path::stem(call.image.output)))
    return Shown::FileNames;
  SmallString<128> folder;
  std::ignore = sys::fs::real_path(".", folder);
  for (const std::string &name : {folder.str().str(), absolutePath("")})
    if (call.translates ? StringRef(messages).contains(name) : shows(name))
      return Shown::Folder;
  // An id that is not a string of the output may be in it in another form, as an array's elements.
  return countHiddenIds(result.output) < call.hidden.count ? Shown::Ids : Shown::Nothing;
}

Key keyFor(const CacheableCall &call, Shown shown) {
  Key key = call.key;
  if (shown >= Shown::Ids)
    key.add("ids").addList(call.hidden.ids);
  if (shown >= Shown::Folder)
    key.add(absolutePath("."));
  if (shown == Shown::FileNames)
    key.add(call.image.input).add(call.image.output);
  return key;
}

void store(Cache &cache, const CacheableCall &call, const ProcessResult &run) {
  std::optional<std::string> output = expectedToOptional(readFile(call.image.output));
  std::optional<std::vector<std::string>> dependencies = dependenciesOf(run.libraries);
  if (!output || !dependencies)
    return;
  ToolResult result{std::move(*output), run.out, run.err, std::move(*dependencies)};
  for (std::string *text : {&result.output, &result.out, &result.err})
    hideKnownIds(*text, call.hidden.ids);
  storeResult(cache, keyFor(call, findShown(result, call)), result);
}

} // namespace

std::optional<CacheableCall> asCacheableCall(const ImageTool &tool, ArrayRef<std::string> command) {
  HiddenIds ids;
  if (std::optional<ImageCall> image = recognize(tool.syntax, command.drop_front()))
    if (std::optional<Key> key = keyOf(tool, command.front(), *image, ids))
      return CacheableCall{command.vec(), std::move(*image), std::move(*key), std::move(ids),
                           tool.translates};
  return std::nullopt;
}

std::optional<ToolResult> loadEarlierRun(const Cache &cache, const CacheableCall &call) {
  for (Shown shown : {Shown::Nothing, Shown::Ids, Shown::Folder, Shown::FileNames}) {
    if (std::optional<ToolResult> result = loadResult(cache, keyFor(call, shown))) {
      for (std::string *text : {&result->output, &result->out, &result->err})
        restoreCompileIds(*text, call.hidden.ids);
      return result;
    }
  }
  return std::nullopt;
}

Expected<ProcessResult> runAndStore(Cache &cache, const CacheableCall &call) {
  // The compiler driver creates the output beforehand, so only a change shows that the tool wrote
  // it.
  std::string before = fileIdentity(call.image.output);
  Expected<ProcessResult> run = runProgram(call.command);
  if (run && run->status == 0 && fileIdentity(call.image.output) != before)
    store(cache, call, *run);
  return run;
}

} // namespace kerf::sycl
