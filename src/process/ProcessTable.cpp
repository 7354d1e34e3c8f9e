#include "process/ProcessTable.h"

#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

/// The fields of /proc/PID/stat, numbered as in proc(5).
enum class Field : uint8_t {
  Parent = 4,
  UserTime = 14,
  SystemTime = 15,
  StartTime = 22,
  ResidentPages = 24
};

class Status {
public:
  explicit Status(const std::string &folder) : text(contentsOf(folder + "/stat")) {}

  bool isStopped() const {
    return StringRef(text).rsplit(')').second.starts_with_insensitive(" t");
  }

  bool isClang() const { return StringRef(text).rsplit(')').first.contains("clang"); }

  /// Returns 0 once the process has gone.
  uint64_t operator[](Field field) const {
    // The second field is the program's name, which may hold anything.
    SmallVector<StringRef> words;
    SplitString(StringRef(text).rsplit(')').second, words);
    size_t place = to_underlying(field) - 3;
    uint64_t value = 0;
    return place < words.size() && to_integer(words[place], value, 10) ? value : 0;
  }

private:
  std::string text;
};

void forEachNumbered(const std::string &folder, function_ref<void(pid_t, const Status &)> visit) {
  for (const std::string &path : listFolder(folder))
    if (pid_t number = 0; to_integer(sys::path::filename(path), number, 10))
      visit(number, Status(path));
}

} // namespace

std::vector<pid_t> childProcesses() {
  std::vector<pid_t> children;
  // Usually there is no child, and waitid can tell so without a walk through /proc.
  if (siginfo_t ignored; ::waitid(P_ALL, 0, &ignored, WEXITED | WNOHANG | WNOWAIT) != 0)
    return children;
  forEachNumbered("/proc", [&](pid_t process, const Status &status) {
    if (std::cmp_equal(status[Field::Parent], ::getpid()))
      children.push_back(process);
  });
  return children;
}

/// Without a kerf before it, a command is known by the outermost clang that has led to this
/// process.
std::string identifyCommand(const std::string &inherited) {
  if (!inherited.empty())
    return utohexstr(std::strtoull(inherited.c_str(), nullptr, 16));
  auto statusOf = [](uint64_t process) { return Status("/proc/" + utostr(process)); };
  uint64_t process = ::getpid();
  while (statusOf(statusOf(process)[Field::Parent]).isClang())
    process = statusOf(process)[Field::Parent];
  std::string boot = contentsOf("/proc/sys/kernel/random/boot_id");
  return utohexstr(
      xxh3_64bits(boot + utostr(process) + " " + utostr(statusOf(process)[Field::StartTime])));
}

std::vector<std::vector<std::string>> findCallingCommands() {
  std::vector<std::vector<std::string>> commands;
  for (uint64_t process = ::getppid(); process > 0;) {
    std::string folder = "/proc/" + utostr(process), words = contentsOf(folder + "/cmdline");
    Status status(folder);
    if (words.empty() ||
        !(status.isClang() || sys::fs::equivalent(folder + "/exe", "/proc/self/exe")))
      break;
    append_range(
        *commands.emplace(commands.begin()),
        map_range(split(StringRef(words).drop_back(), '\0'), std::mem_fn(&StringRef::str)));
    process = status[Field::Parent];
  }
  return commands;
}

std::string nameOfProcess(pid_t process) {
  return StringRef(contentsOf("/proc/" + Twine(process) + "/comm")).rtrim().str();
}

bool isStopped(pid_t process) { return Status("/proc/" + itostr(process)).isStopped(); }

uint64_t residentBytes(pid_t process) {
  return Status("/proc/" + itostr(process))[Field::ResidentPages] * ::sysconf(_SC_PAGESIZE);
}

double busiestThreadSeconds(pid_t process) {
  uint64_t ticks = 0;
  forEachNumbered("/proc/" + itostr(process) + "/task", [&](pid_t, const Status &status) {
    ticks = std::max(ticks, status[Field::UserTime] + status[Field::SystemTime]);
  });
  return static_cast<double>(ticks) / static_cast<double>(::sysconf(_SC_CLK_TCK));
}

} // namespace kerf
