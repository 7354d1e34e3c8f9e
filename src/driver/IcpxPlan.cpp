// Intel's jobs pass files to each other in lists and tables, which no command line shows. So they
// keep the driver's order.

#include "driver/IcpxPlan.h"

#include "driver/DeviceFlags.h"
#include "sycl/StableBytes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

/// The driver has made folders for its temporary files, and has removed them again.
static Error restoreFolders(ArrayRef<Job> jobs, StringRef scratch) {
  for (const Job &job : jobs)
    for (StringRef word : job.words)
      for (StringRef rest : drop_begin(split(word, scratch)))
        if (auto [folder, file] = rest.split(',').first.rsplit('/'); !file.empty())
          if (std::error_code code = fs::create_directories(scratch + folder))
            return fileError((scratch + folder).str(), "cannot create: " + code.message());
  return Error::success();
}

/// The driver itself writes some of the linker's inputs, such as the script for
/// `-flink-huge-device-code`, but not when it only lists its jobs.
static bool linksFileOfDriver(ArrayRef<Job> jobs, StringRef scratch) {
  auto comesFromNoJob = [&](StringRef path) {
    return path.starts_with(scratch) && none_of(jobs.drop_back(), [&](const Job &earlier) {
             return any_of(earlier.words, [&](StringRef word) { return word.contains(path); });
           });
  };
  return jobs.back().isLinker() && any_of(jobs.back().words, comesFromNoJob);
}

bool compilesSycl(const Job &job) {
  return job.isClang() && (job.has("-fsycl-is-device") || job.has("-fsycl-is-host"));
}

Integration integrationOf(const Job &job) {
  if (!compilesSycl(job))
    return {};
  if (job.has("-fsycl-is-device"))
    return {job.suffixOf("-fsycl-int-header=").str(), job.suffixOf("-fsycl-int-footer=").str(),
            /*isWritten=*/true};
  return {job.valueOf("-include-internal-header").str(),
          job.valueOf("-include-internal-footer").str()};
}

/// An id that the user gives comes after the driver's.
std::string compileIdOf(const Job &job) {
  for (StringRef word : job.words) {
    if (!word.consume_front("-fsycl-unique-prefix="))
      continue;
    std::vector<std::string> ids;
    sycl::findCompileIds(word, ids);
    return is_contained(ids, word) ? word.str() : "";
  }
  return "";
}

static Step stepOf(const Job &job, const StepGraph &earlier, StringRef scratch) {
  Step step{.name = job.isClang() ? "front end" : job.name().str(), .followsAll = true, .job = job};
  auto add = [&](std::vector<std::string> &artifacts, StringRef path) {
    if (path.starts_with(scratch))
      artifacts.push_back(path.str());
  };
  Integration integration = integrationOf(job);
  // Each device's job writes over the last one's files, unless it has no kernel.
  for (const std::string &path : {integration.header, integration.footer}) {
    if (any_of(earlier, [&](const Step &other) { return is_contained(other.out, path); }))
      add(step.in, path);
    if (integration.isWritten)
      add(step.out, path);
  }
  add(step.in, embeddedFileOf(job));
  add(step.out, job.output());
  return step;
}

Expected<IcpxPlan> planIcpx(const DriverCommand &command) {
  Expected<Listing> listing = listJobs(command);
  if (!listing)
    return listing.takeError();
  if (listing->jobs.empty() || listing->installedFolder.empty())
    return decline(Counter::NoDeviceCode, "its driver lists no jobs");
  if (linksFileOfDriver(listing->jobs, command.scratch.folder()))
    return decline(Counter::DriverFiles, "its driver writes a file that no job does");
  if (Error error = restoreFolders(listing->jobs, command.scratch.folder()))
    return error;

  IcpxPlan plan{.compilerFolder = listing->installedFolder};
  Result &printed = plan.graph.add({.result = {{.out = listing->out}}}).result;
  // The driver also lists the programs that it has asked about the inputs.
  for (StringRef line : split(listing->err, '\n'))
    if (!line.empty() && !line.starts_with("\"") && !line.starts_with("Intel(R) oneAPI"))
      (printed.err += line) += '\n';
  for (const Job &job : listing->jobs)
    plan.graph.add(stepOf(job, plan.graph, command.scratch.folder()));
  return plan;
}

} // namespace kerf
