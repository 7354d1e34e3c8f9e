#include "support/ControlGroups.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace llvm;

namespace kerf {

/// The table of mounts writes a space or a backslash in a path as \040 or \134.
static std::string unescape(StringRef path) {
  std::string plain;
  while (!path.empty()) {
    unsigned char code = 0;
    bool isEscape = path.front() == '\\' && to_integer(path.substr(1, 3), code, 8);
    plain += isEscape ? static_cast<char>(code) : path.front();
    path = path.substr(isEscape ? 4 : 1);
  }
  return plain;
}

/// Each line of `memberships` is NUMBER:CONTROLLERS:PATH. Version 2 lists no controllers, so an
/// empty `controller` asks for the control group of that version.
static std::optional<StringRef> ownControlGroup(StringRef memberships, StringRef controller) {
  for (StringRef line : split(memberships, '\n')) {
    auto [controllers, path] = line.split(':').second.split(':');
    if (!path.empty() &&
        (controllers == controller ||
         (!controller.empty() && is_contained(split(controllers, ','), controller))))
      return path;
  }
  return std::nullopt;
}

std::vector<std::string> controlGroupFolders(StringRef controller, StringRef root) {
  std::string memberships = contentsOf(root + "/proc/self/cgroup");
  std::string mounts = contentsOf(root + "/proc/self/mountinfo");
  std::vector<std::string> folders;
  // Each line is ID PARENT DEVICE TOP FOLDER ... - TYPE SOURCE OPTIONS. The mount shows the control
  // group TOP at FOLDER. In a container, TOP is often not the root of the hierarchy.
  for (StringRef line : split(mounts, '\n')) {
    SmallVector<StringRef> mount, system;
    SplitString(line.split(" - ").first, mount, " ");
    SplitString(line.split(" - ").second, system, " ");
    if (mount.size() < 5 || system.empty())
      continue;
    bool isVersion2 = system.front() == "cgroup2";
    if (!isVersion2 &&
        (system.front() != "cgroup" || !is_contained(split(system.back(), ','), controller)))
      continue;
    std::optional<StringRef> own = ownControlGroup(memberships, isVersion2 ? "" : controller);
    if (!own || !own->consume_front(unescape(mount[3].rtrim('/'))) ||
        (!own->empty() && !own->starts_with('/')))
      continue;
    std::string top = root.str() + unescape(mount[4]);
    for (StringRef below = own->rtrim('/'); !below.empty(); below = below.rsplit('/').first)
      folders.push_back(top + below.str());
    folders.push_back(std::move(top));
  }
  return folders;
}

std::vector<uint64_t> numbersIn(const Twine &path, StringRef label) {
  std::string text = contentsOf(path);
  std::vector<uint64_t> numbers;
  for (StringRef line : split(text, '\n')) {
    if (!line.consume_front(label))
      continue;
    for (uint64_t number = 0; !(line = line.ltrim()).consumeInteger(10, number);)
      numbers.push_back(number);
    break;
  }
  return numbers;
}

std::optional<uint64_t> numberIn(const Twine &path, StringRef label) {
  std::vector<uint64_t> numbers = numbersIn(path, label);
  return numbers.empty() ? std::nullopt : std::optional(numbers.front());
}

std::optional<uint64_t> coresInQuota(StringRef root) {
  std::optional<uint64_t> cores;
  for (const std::string &folder : controlGroupFolders("cpu", root)) {
    // The control group may run for the first number of microseconds in each period of the second.
    // Version 1 keeps the two in separate files.
    std::vector<uint64_t> quota = numbersIn(folder + "/cpu.max");
    if (quota.empty())
      for (StringRef name : {"/cpu.cfs_quota_us", "/cpu.cfs_period_us"})
        append_range(quota, numbersIn(folder + name));
    if (quota.size() == 2 && quota[1] > 0)
      cores = std::clamp<uint64_t>(divideCeil(quota[0], quota[1]), 1, cores.value_or(UINT64_MAX));
  }
  return cores;
}

static uint64_t limitOf(const std::string &folder) {
  uint64_t limit = UINT64_MAX;
  for (StringRef name : {"memory.max", "memory.high", "memory.limit_in_bytes"})
    limit = std::min(limit, numberIn(folder + "/" + name).value_or(UINT64_MAX));
  return limit;
}

MemoryLimit findMemoryLimit() {
  MemoryLimit tightest;
  for (const std::string &folder : controlGroupFolders("memory", ""))
    if (uint64_t limit = limitOf(folder); limit < tightest.bytes)
      tightest = {limit, folder};
  return tightest;
}

/// Files that a control group has cached do not count as used: the kernel drops them first.
static uint64_t roomInControlGroup(const std::string &folder) {
  uint64_t limit = limitOf(folder);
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
