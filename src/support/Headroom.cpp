// The limits are read, not probed: using up a limit on processes, even for a moment, would fail
// the other jobs of the build.

#include "support/Headroom.h"

#include "support/ControlGroups.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

uint64_t limitOn(int resource) {
  rlimit limit{};
  return ::getrlimit(resource, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

uint64_t roomUnder(uint64_t limit, uint64_t used) { return limit - std::min(limit, used); }

/// The number that follows the first `label` in `text`.
std::optional<uint64_t> numberAfter(StringRef text, StringRef label) {
  StringRef rest = text.substr(text.find(label)).substr(label.size()).ltrim();
  uint64_t number = 0;
  return rest.consumeInteger(10, number) ? std::nullopt : std::optional(number);
}

uint64_t freeDescriptors() {
  return roomUnder(limitOn(RLIMIT_NOFILE), listFolder("/proc/self/fd").size());
}

/// `ulimit -u` limits all of the user's threads together. Counting them is slow, so it is skipped
/// if the machine's total shows that `enough` are left.
uint64_t freeTasksOfUser(uint64_t enough) {
  uint64_t limit = limitOn(RLIMIT_NPROC);
  if (limit == RLIM_INFINITY)
    return limit;
  uint64_t onMachine = numberAfter(contentsOf("/proc/loadavg"), "/").value_or(0);
  if (onMachine > 0 && roomUnder(limit, onMachine) >= enough)
    return enough;
  uint64_t used = 0;
  for (const std::string &process : listFolder("/proc")) {
    std::string status =
        isDigit(sys::path::filename(process).front()) ? contentsOf(process + "/status") : "";
    if (numberAfter(status, "\nUid:") == ::getuid())
      used += numberAfter(status, "\nThreads:").value_or(1);
  }
  return roomUnder(limit, used);
}

uint64_t freeTasksOfControlGroups() {
  uint64_t room = UINT64_MAX;
  for (const std::string &folder : controlGroupFolders("pids", /*root=*/""))
    if (std::optional<uint64_t> limit = numberIn(folder + "/pids.max"))
      room = std::min(room, roomUnder(*limit, numberIn(folder + "/pids.current").value_or(0)));
  return room;
}

/// `label` is the line of /proc/self/status that `resource` limits.
uint64_t freeBytes(int resource, StringRef label) {
  uint64_t limit = limitOn(resource);
  if (limit == RLIM_INFINITY)
    return limit;
  return roomUnder(limit, numberIn("/proc/self/status", label).value_or(0) << 10);
}

} // namespace

unsigned threadsThatFit(unsigned wanted, uint64_t bytesEach) {
  if (wanted <= 1)
    return 1;
  // A thread holds both ends of a socket and of a pipe while its worker starts, and one file.
  constexpr uint64_t descriptorsEach = 5;
  // A thread and its worker, which has two threads, are three of the kernel's tasks. As many again
  // are left for the rest of the build.
  constexpr uint64_t tasksEach = 6;
  // A thread needs a stack and the allocators' first blocks. glibc also reserves an arena for it,
  // which counts as address space but not as data.
  constexpr uint64_t dataEach = uint64_t{48} << 20, arena = uint64_t{64} << 20;
  // Half of the memory is left for what does not grow with the number of threads.
  uint64_t fitting = std::min(
      {freeDescriptors() / descriptorsEach, freeTasksOfUser(wanted * tasksEach) / tasksEach,
       freeTasksOfControlGroups() / tasksEach,
       freeBytes(RLIMIT_DATA, "VmData:") / 2 / (dataEach + bytesEach),
       freeBytes(RLIMIT_AS, "VmSize:") / 2 / (dataEach + arena + bytesEach)});
  return std::clamp<uint64_t>(fitting, 1, wanted);
}

} // namespace kerf
