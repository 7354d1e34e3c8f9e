#pragma once

#include "steps/Job.h"
#include "support/Scratch.h"

namespace kerf {

/// A command that starts with a compiler's driver.
struct DriverCommand {
  std::vector<std::string> words;
  /// The driver's temporary files are to be in this folder.
  const Scratch &scratch;
  /// The driver is to decide on colours as it would on a terminal.
  bool isOnTerminal = false;
  /// This is `Settings::wrappers`.
  llvm::StringRef wrappers;
};

struct Listing {
  std::vector<Job> jobs;
  /// The driver has printed these besides, such as a warning of an unused argument.
  std::string out, err;
  /// This is where the driver says that it is installed.
  std::string installedFolder;
};

/// Reads what a driver prints for `-###`.
Expected<Listing> readListing(llvm::StringRef printed);
Expected<Listing> listJobs(const DriverCommand &command);

} // namespace kerf
