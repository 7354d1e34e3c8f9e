#include "support/Descriptors.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

#include <fcntl.h>
#include <filesystem>
#include <unistd.h>

using namespace llvm;

namespace kerf {

std::optional<unsigned> descriptorNamedBy(StringRef path) {
  // Linux follows at most this many links in a path (MAXSYMLINKS).
  constexpr unsigned mostLinks = 40;
  std::error_code code;
  std::filesystem::path at = std::filesystem::absolute(path.str(), code);
  for (unsigned links = 0; links < mostLinks && !code; ++links) {
    std::filesystem::path target = std::filesystem::read_symlink(at, code);
    if (code)
      break;
    std::filesystem::path folder = std::filesystem::canonical(at.parent_path(), code);
    if (unsigned descriptor = 0; folder.native().starts_with("/proc/") &&
                                 folder.filename() == "fd" &&
                                 to_integer(at.filename().native(), descriptor, 10))
      return descriptor;
    at = folder / target;
  }
  return std::nullopt;
}

bool canBeReadTwice(StringRef path) {
  if (!sys::fs::is_regular_file(path))
    return false;
  std::optional<unsigned> descriptor = descriptorNamedBy(path);
  return !descriptor || *descriptor > STDERR_FILENO;
}

bool hasContents(StringRef path) { return sys::fs::exists(path) && !sys::fs::is_directory(path); }

void reserveStandardStreams() {
  // A new descriptor has the lowest free number.
  for (int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (::fcntl(stream, F_GETFD) < 0)
      ::open("/", O_PATH | O_CLOEXEC);
}

} // namespace kerf
