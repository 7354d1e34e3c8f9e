#include "rewrite/SourceJobs.h"

#include "driver/DeviceFlags.h"
#include "driver/IcpxPlan.h"
#include "support/Path.h"
#include "toolchain/Probe.h"

using namespace llvm;

namespace kerf {

/// OpenMP's device jobs read what the host's first job writes, so kerf must be able to run that.
static Refusal findObstacleInHost(const Step &step, const StepGraph &graph) {
  Job job = step.job;
  if (!isForHost(job) || job.valueOf("-x") == "ir")
    return {};
  if (std::erase(job.words, "-disable-llvm-passes") == 0 || step.out.size() != 1)
    return {Counter::DriverFiles, "kerf does not know how its driver compiles for the host"};
  if (none_of(graph, [&](const Step &other) {
        return isForHost(other.job) && sourceOf(other.job) == step.out.front();
      }))
    return {Counter::NoObject, "it makes no object for the host"};
  return findObstacle(job);
}

Expected<std::unique_ptr<SourceJobs>> SourceJobs::create(const StepGraph &graph,
                                                         const Scratch &scratch,
                                                         const Surroundings &surroundings) {
  auto jobs = std::make_unique<SourceJobs>(surroundings, scratch, FrontEnds(surroundings));
  Toolchain &toolchain = jobs->toolchain;
  unsigned oldest = oldestLlvm;
  for (const Step &step : graph) {
    if (modelOf(step.job) == Model::OpenMp) {
      oldest = 19;
      if (Error error = decline(findObstacleInHost(step, graph)))
        return error;
    }
    // kerf reads no text of a SYCL compiler's.
    if (compilesSycl(step.job))
      oldest = 0;
    else if (!step.job.isForDevice())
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
  if (banner->major() < oldest)
    return decline(Counter::OldToolchain, "its compiler is '" + banner->title() +
                                              "', and kerf needs clang " + Twine(oldest) +
                                              " or later");
  toolchain.libraries = std::move(banner->libraries);
  jobs->llvmVersion = banner->major();
  if (surroundings.cache.isEnabled())
    jobs->identity = surroundings.cache.digestOf(toolchain.key());
  return jobs;
}

} // namespace kerf
