// Most commands of a build are no business of kerf's, and must not wait for it. So this much is
// decided from the command line alone.

#pragma once

#include "settings/Counters.h"
#include "settings/Settings.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace kerf {

struct Glance {
  /// The command may compile device code with clang, so its driver is to be asked for its jobs.
  bool mayCompile = false;
  /// The command offloads OpenMP to an AMD GPU. Such a command's link counts as a compile.
  bool isOpenMp = false;
  /// The command may link device code, so its driver is to find kerf's lld.
  bool mayLink = false;
  /// The command links SYCL device code.
  bool linksSycl = false;
  /// kerf is to run the jobs of a SYCL command. If not, a link is only to find kerf's drop-ins.
  bool runsSyclJobs = false;
  /// The command has no source, and so is taken for a link of any kind.
  bool onlyLinks = false;
  /// This is the index of the compiler. The launchers before it run only if kerf does not serve it.
  size_t compiler = 0;
  /// If this is set, the command starts ccache, which is to run this prefix and then kerf.
  std::optional<std::string> ccachePrefix;
  /// Unless the command may compile, this says why not.
  Refusal refusal;
  /// The subject is the value of `-o`, or else the last source.
  std::string lastSource, subject;

  /// kerf's lld will serve or decline the command's device link, and tell of that itself.
  bool isLeftToLinker() const { return mayLink && onlyLinks; }
};

/// `command` is all that follows `kerf`. This runs before static constructors do, and relies on
/// none.
Glance glanceAt(llvm::ArrayRef<const char *> command, const Settings &settings);

/// Takes a command that kerf would serve back from it, if the command's ccache has to run. That
/// takes a run of ccache, and so is no part of the glance.
void consultCcache(llvm::ArrayRef<const char *> command, Glance &glance);

/// Replaces this process with `command`, in the environment that `glance` calls for. Returns the
/// system's error if that fails.
std::error_code runUnchanged(llvm::ArrayRef<const char *> command, const Glance &glance,
                             const Settings &settings);

} // namespace kerf
