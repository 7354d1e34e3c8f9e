// Linux's control groups, which limit the memory and processor time of a container or a batch job.

#pragma once

#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// The folders of the control groups that may limit this process by `controller`, such as "cpu":
/// its own and each ancestor that is mounted, in versions 1 and 2. `root` is the folder that has
/// proc/ and sys/.
std::vector<std::string> controlGroupFolders(llvm::StringRef controller, llvm::StringRef root);

/// The numbers that follow `label` on the first line of a kernel's file that starts with it, up to
/// the first word that is no number. A missing file has none, and neither has "max" or "-1", which
/// is how the kernel says that there is no limit.
std::vector<uint64_t> numbersIn(const llvm::Twine &path, llvm::StringRef label = "");
/// The first number that `numbersIn` finds.
std::optional<uint64_t> numberIn(const llvm::Twine &path, llvm::StringRef label = "");

/// How many cores the tightest CPU quota of this process's control groups can keep busy, rounded
/// up. Returns nothing if none of them has a quota.
std::optional<uint64_t> coresInQuota(llvm::StringRef root = "");

/// The bytes that new processes can use before the machine swaps, or one of this process's control
/// groups reaches its limit. `root` is the folder that has proc/ and sys/.
uint64_t availableMemory(llvm::StringRef root = "");

struct MemoryLimit {
  uint64_t bytes = UINT64_MAX;
  /// This is the folder of the control group that sets it, if any does.
  std::string controlGroup;
};

/// Returns the tightest limit of this process's control groups.
MemoryLimit findMemoryLimit();

} // namespace kerf
