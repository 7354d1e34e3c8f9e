#include "store/Folder.h"

#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <sys/resource.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

bool mayWrite(uint64_t size) {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

void shareWithGroup(const std::string &path) {
  fs::perms forGroup = fs::set_gid_on_exe | fs::group_write;
  ErrorOr<fs::perms> parent = fs::getPermissions(sys::path::parent_path(path));
  fs::file_status own;
  if (parent && (*parent & forGroup) == forGroup && !fs::status(path, own))
    std::ignore = fs::setPermissions(
        path, own.permissions() |
                  (fs::is_directory(own) ? fs::group_all : fs::group_read | fs::group_write));
}

std::error_code createFolder(const std::string &folder) {
  if (folder.empty() || fs::is_directory(folder))
    return {};
  if (fs::exists(folder) && !fs::is_directory(folder))
    return std::make_error_code(std::errc::not_a_directory);
  std::error_code code = createFolder(sys::path::parent_path(folder).str());
  if (!code)
    code = fs::create_directory(folder, /*IgnoreExisting=*/true, fs::all_all);
  if (!code)
    shareWithGroup(folder);
  return code;
}

std::vector<std::string> listEntries(const std::string &folder) {
  std::vector<std::string> paths = listFolder(folder);
  erase_if(paths,
           [](StringRef path) { return !sys::path::filename(path).starts_with(entryPrefix); });
  return paths;
}

Usage measure(const std::string &folder) {
  Usage usage;
  for (const std::string &path : listEntries(folder)) {
    if (uint64_t size = 0; !fs::file_size(path, size)) {
      ++usage.entries;
      usage.bytes += size;
    }
  }
  return usage;
}

} // namespace kerf
