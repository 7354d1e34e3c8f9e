#include "steps/Memory.h"

#include "support/ControlGroups.h"

using namespace llvm;

namespace kerf {

/// Files that a control group has cached do not count as used: the kernel drops them first.
static uint64_t roomInControlGroup(const std::string &folder) {
  uint64_t limit = UINT64_MAX;
  for (StringRef name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    limit = std::min(limit, numberIn(folder + "/" + name).value_or(UINT64_MAX));
  if (limit == UINT64_MAX)
    return limit;
  uint64_t used = 0;
  for (StringRef label : {"anon ", "total_rss "})
    used += numberIn(folder + "/memory.stat", label).value_or(0);
  return limit - std::min(limit, used);
}

uint64_t availableMemory(StringRef root) {
  std::optional<uint64_t> kibibytes = numberIn(root + "/proc/meminfo", "MemAvailable:");
  uint64_t available = kibibytes ? *kibibytes << 10 : UINT64_MAX;
  for (const std::string &folder : controlGroupFolders("memory", root))
    available = std::min(available, roomInControlGroup(folder));
  return available;
}

} // namespace kerf
