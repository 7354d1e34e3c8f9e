#include "jobs/Memory.h"

#include "support/Scratch.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace kerf {

static std::string contentsOf(const Twine &path) {
  return expectedToOptional(readFile(path.str())).value_or("");
}

/// The number on the line that starts with `label`.
static std::optional<uint64_t> numberIn(const Twine &path, StringRef label = "") {
  std::string text = contentsOf(path);
  for (StringRef line : split(text, '\n'))
    if (uint64_t number = 0; line.consume_front(label) && !line.ltrim().consumeInteger(10, number))
      return number;
  return std::nullopt;
}

/// Files that a group has cached do not count as used: the kernel drops them first.
static uint64_t roomInGroup(const std::string &folder) {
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

  // Each line is NUMBER:CONTROLLERS:PATH. Version 2 lists no controllers.
  std::string groups = contentsOf(root + "/proc/self/cgroup");
  for (StringRef line : split(groups, '\n')) {
    auto [controllers, group] = line.split(':').second.split(':');
    if (!controllers.empty() && controllers != "memory")
      continue;
    for (; !group.empty(); group = sys::path::parent_path(group))
      available =
          std::min(available, roomInGroup((root + "/sys/fs/cgroup/" + controllers + group).str()));
  }
  return available;
}

} // namespace kerf
