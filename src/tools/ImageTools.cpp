// The drop-ins for llvm-spirv, opencl-aot and ocloc: the real tools, behind the per-image cache.

#include "process/RealTool.h"
#include "sycl/cache/ImageCache.h"
#include "tools/Settings.h"
#include "tools/Tool.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

void print(StringRef out, StringRef err) {
  outs() << out;
  outs().flush();
  errs() << err;
}

Error runCached(Tool &tool, const sycl::CacheableCall &call, const Settings &settings) {
  tool.beginWork(call.image.input);
  Cache cache(settings.cacheOptions(tool));
  if (std::optional<ToolResult> result = sycl::loadEarlierRun(cache, call)) {
    print(result->out, result->err);
    if (Error error = tool.output().write(call.image.output, result->output))
      return error;
    return tool.output().commit();
  }

  Expected<ProcessResult> run = sycl::runAndStore(cache, call);
  if (!run) {
    // kerf may only lack a temporary folder, which the real tool does not need.
    consumeError(run.takeError());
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
      return runCached(tool, *call, *settings);
  return replaceProcess(command);
}

} // namespace kerf
