// The driver would run its jobs one after another. But each names its temporary files, and so they
// make a graph:
//
//   clang for gfx90a -> lld --+
//   clang for gfx942 -> lld --+-> bundler -> clang for the host
//
// For CUDA, ptxas and fatbinary take the places of lld and the bundler.

#include "driver/ClangPlan.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace kerf {

/// The first job that names a temporary file writes it, and the others read it.
static Error findArtifacts(Step &step, StringRef folder, StringSet<> &written) {
  StringRef previous;
  for (StringRef word : step.job.words) {
    bool isOutput = std::exchange(previous, word) == "-o" || word.starts_with("-output") ||
                    word == step.job.output();
    for (StringRef file : drop_begin(split(word, folder))) {
      std::string path = (folder + file.split(",triple=").first.rtrim(',')).str();
      bool isNew = written.insert(path).second;
      // The old driver writes the source of a relocatable link's wrapper so.
      if (isNew && !isOutput)
        return decline(Counter::DriverFiles, "its driver writes a file that no job does");
      if (!is_contained(step.out, path) && !is_contained(step.in, path))
        (isNew ? step.out : step.in).push_back(path);
    }
  }
  return Error::success();
}

bool hasDeviceJob(const StepGraph &graph) {
  return any_of(graph, [](const Step &step) { return step.job.isForDevice(); });
}

bool isLinkerWrapper(const Job &job) { return job.name().starts_with("clang-linker-wrapper"); }

Expected<StepGraph> planClang(const DriverCommand &command, bool mayOnlyLink) {
  Job given{command.words};
  Expected<Listing> listing = given.isClang() ? Listing{{given}} : listJobs(command);
  if (!listing)
    return listing.takeError();
  StepGraph graph;
  graph.add({.result = {{.out = listing->out, .err = listing->err}}});
  StringSet<> written;
  for (Job &job : listing->jobs) {
    Step &step = graph.add({.name = job.isClang() ? "host" : job.name().str()});
    step.job = std::move(job);
    if (Error error = findArtifacts(step, command.scratch.folder(), written))
      return error;
  }
  if (!hasDeviceJob(graph) && !(mayOnlyLink && isLinkerWrapper(graph.back().job)))
    return decline(Counter::NoDeviceCode, "its driver has no job for a GPU that kerf serves");
  return graph;
}

} // namespace kerf
