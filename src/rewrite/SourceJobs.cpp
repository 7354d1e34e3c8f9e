#include "rewrite/SourceJobs.h"

#include "driver/DeviceFlags.h"
#include "support/Path.h"
#include "toolchain/Probe.h"

using namespace llvm;

namespace kerf {

Expected<std::unique_ptr<SourceJobs>> SourceJobs::create(const StepGraph &graph,
                                                         const Scratch &scratch,
                                                         const Surroundings &surroundings) {
  auto jobs = std::make_unique<SourceJobs>(surroundings, scratch, FrontEnds(surroundings));
  Toolchain &toolchain = jobs->toolchain;
  for (const Step &step : graph) {
    if (!step.job.isForDevice())
      continue;
    if (Error error = decline(findObstacle(step.job)))
      return error;
    toolchain = {.clang = absolutePath(step.job.words.front()),
                 .job = ClangJob(),
                 .obstacleToStandIns = "only a link compiles against stand-ins"};
  }
  Expected<Banner> banner = askVersion({toolchain.clang}, surroundings.cache);
  if (!banner)
    return banner.takeError();
  if (banner->major() < oldestLlvm)
    return decline(Counter::OldToolchain, "its compiler is '" + banner->title() +
                                              "', and kerf needs clang " + Twine(oldestLlvm) +
                                              " or later");
  toolchain.libraries = std::move(banner->libraries);
  jobs->llvmVersion = banner->major();
  if (surroundings.cache.isEnabled())
    jobs->identity = surroundings.cache.digestOf(toolchain.key());
  return jobs;
}

} // namespace kerf
