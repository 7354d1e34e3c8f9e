// OpenMP's device job reads the host's table of regions before any header, so a paused process
// serves only runs with the same table. The table has the source's inode, which an editor's save
// may change. So the process knows its source by a stand-in, and its module gets the inode back.

#pragma once

#include "pause/Protocol.h"
#include "steps/Job.h"
#include "store/Lookups.h"
#include "support/Error.h"

namespace kerf {

constexpr llvm::StringLiteral hostModuleFlag = "-fopenmp-host-ir-file-path";

/// Writes what the device's jobs need of the host's `module` to `path`, where they look for it.
/// Adds to `lookups` that the module depends on the inodes of the files that have regions.
Error writeRegionTable(const std::string &path, llvm::StringRef module,
                       std::vector<Lookup> &lookups);

/// What a paused front end of OpenMP's is told. For the host's, there is no table.
class PausedRegions {
public:
  /// `inode` is the source's, as a lookup has it.
  static Expected<PausedRegions> read(const Job &job, llvm::StringRef inode);

  void addTo(pause::Request &request) const;
  /// Turns the run's module into the job's own, or says why it cannot.
  Error restore(std::string &module) const;

  /// This is bitcode.
  std::string table;

private:
  uint64_t device = 0, inode = 0, standIn = 0;
  std::string text;
};

} // namespace kerf
