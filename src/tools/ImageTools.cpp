// The drop-ins for llvm-spirv, opencl-aot and ocloc: the real tools, behind the per-image cache.
// They run before static constructors do, and rely on none.

#include "driver/SyclLink.h"
#include "process/RealTool.h"
#include "sycl/cache/ImageBatch.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace kerf {
namespace {

void print(StringRef out, StringRef err) {
  outs() << out;
  outs().flush();
  errs() << err;
}

Error replay(Tool &tool, const sycl::CacheableCall &call, const ToolResult &result) {
  print(result.out, result.err);
  if (Error error = tool.output().write(call.image.output, result.output))
    return error;
  return tool.output().commit();
}

Error runCached(Tool &tool, const sycl::ImageTool &real, const sycl::CacheableCall &call,
                const Settings &settings) {
  // A hit is over before a supervisor would have started.
  std::string folder = sys::Process::GetEnv(syclLinkVariable).value_or("");
  if (folder.empty())
    if (std::optional<ToolResult> result = sycl::loadEarlierRun(Cache(settings.cache), call))
      return replay(tool, call, *result);

  tool.beginWork(call.image.input);
  Cache cache(settings.cacheOptions(tool));
  if (!folder.empty()) {
    consumeError(sycl::workAhead(real, call, folder,
                                 {cache, settings.threads, tool.slots(settings.threads == 0)}));
    if (std::optional<ToolResult> result = sycl::loadEarlierRun(cache, call))
      return replay(tool, call, *result);
  }

  Expected<ProcessResult> run = sycl::runAndStore(cache, call);
  cache.trim();
  if (!run) {
    // kerf may only lack a temporary folder, which the real tool does not need.
    consumeError(run.takeError());
    tool.restoreSurroundings();
    return replaceProcess(call.command);
  }
  print(run->out, run->err);
  if (run->status != 0)
    tool.exit(run->status);
  return Error::success();
}

} // namespace

Error runImageTool(Tool &tool) {
  const sycl::ImageTool &real = *sycl::imageToolNamed(sys::path::filename(tool.invokedAs()));
  Expected<std::string> program = findRealTool({real.name}, real.variable);
  if (!program)
    return program.takeError();
  std::vector<std::string> command = {*program};
  append_range(command, tool.rawArguments());

  Expected<Settings> settings = Settings::fromEnvironment();
  if (!settings)
    return settings.takeError();
  if (!settings->cache.folder.empty())
    if (std::optional<sycl::CacheableCall> call = sycl::asCacheableCall(real, command))
      return runCached(tool, real, *call, *settings);
  return replaceProcess(command);
}

} // namespace kerf
