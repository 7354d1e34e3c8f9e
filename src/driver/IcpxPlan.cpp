// Intel's jobs pass files to each other in lists and tables, which no command line shows. So they
// keep the driver's order.

#include "driver/IcpxPlan.h"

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
    plan.graph.add(
        {.name = job.isClang() ? "front end" : job.name().str(), .followsAll = true, .job = job});
  return plan;
}

} // namespace kerf
