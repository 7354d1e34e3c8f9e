// The drop-ins for llvm-spirv, opencl-aot and ocloc: the real tools, behind the per-image cache.
// They run before static constructors do, and rely on none.

#include "process/RealTool.h"
#include "process/Start.h"
#include "rewrite/ImageMisses.h"
#include "steps/CachedSteps.h"
#include "store/Totals.h"
#include "sycl/cache/ImageSteps.h"
#include "sycl/cache/ImageTool.h"
#include "tools/Run.h"
#include "tools/Tool.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {
namespace {

Error runCached(Tool &tool, const sycl::ImageTool &real, Step step) {
  std::vector<std::string> command = step.job.words;
  std::string folder = tool.settings.syclLinkFolder.value_or("");
  // A local hit is over before a supervisor would have started.
  Settings local = tool.settings;
  local.remote.clear();
  if (Cache cache(local, {}); folder.empty()) {
    Expected<std::vector<bool>> hits = replayFromCache({&step}, cache);
    if (!hits || hits->front()) {
      print(step.result.out, step.result.err);
      tally(cache.log.counts, Counter::ImageHit);
      cache.log.counts[savedId] = std::lround(step.result.saved * 1e3);
      addToTotals(tool.settings, cache.log.counts);
      return hits.takeError();
    }
  }
  tool.beginWork(real.name);
  Timeline timeline;
  Run run(tool, timeline, "");
  if (!folder.empty())
    consumeError(execute(sycl::workAhead(real, command, folder), run.options).takeError());
  size_t ahead = timeline.tasks.size();
  // What a hit saves is counted by the image's own call.
  timeline.savedSeconds = 0;
  Expected<Result> result = execute({std::move(step)}, run.options);
  if (!folder.empty())
    leaveImageTasks(timeline, ahead, folder);
  run.conclude(/*isServed=*/false);
  if (!result) {
    consumeError(handleErrors(result.takeError(), [&](const StepFailed &failed) {
      print(failed.result.out, failed.result.err);
      tool.exit(failed.result.status);
    }));
    // kerf may only lack a temporary folder, which the real tool does not need.
    tool.restoreSurroundings();
    return replaceProcess(command);
  }
  print(result->out, result->err);
  return Error::success();
}

} // namespace

Error runImageTool(Tool &tool) {
  const sycl::ImageTool &real = *sycl::imageToolNamed(sys::path::filename(tool.invokedAs()));
  Expected<std::string> program = findRealTool({real.name}, tool.settings.tool(real.variable));
  if (!program)
    return program.takeError();
  std::vector<std::string> command = {*program};
  append_range(command, tool.rawArguments());

  if (tool.settings.isDisabled)
    return replaceProcess(command);
  if (Error error = tool.settings.check())
    return error;
  if (Step step = sycl::stepForImage(real, command, !tool.settings.cacheFolder.empty()); step.cache)
    return runCached(tool, real, std::move(step));
  return replaceProcess(command);
}

} // namespace kerf
