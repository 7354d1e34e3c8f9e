#include "store/Libraries.h"

#include "support/Environment.h"
#include "support/Files.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;

namespace kerf {

static std::vector<std::string> searchFolders() {
  std::vector<std::string> folders;
  if (StringRef list = variable("LD_LIBRARY_PATH"); !list.empty()) {
    for (StringRef entry : split(list, ':')) {
      StringRef folder = entry.empty() ? "." : entry;
      append_range(folders, listFolder(folder + "/glibc-hwcaps"));
      folders.push_back(folder.str());
    }
  }
  return folders;
}

std::vector<std::string> findLibraries(ArrayRef<std::string> dependencies) {
  std::vector<std::string> files;
  StringMap<std::vector<std::string>> choices;
  for (const std::string &dependency : dependencies)
    if (!StringRef(dependency).contains('/'))
      choices[dependency];
  if (choices.empty())
    return dependencies;

  for (const std::string &folder : searchFolders())
    for (auto &[name, paths] : choices)
      if (std::string path = pathIn(folder, name); sys::fs::exists(path))
        paths.push_back(path);
  // Each format of the loader's cache ends in a table of strings, among which are the paths.
  std::string cache = contentsOf("/etc/ld.so.cache");
  for (size_t at = 0; (at = cache.find('/', at)) != std::string::npos;) {
    StringRef path = cache.c_str() + at;
    if (auto named = choices.find(path.rsplit('/').second); named != choices.end())
      named->second.push_back(path.str());
    at += path.size();
  }

  for (const std::string &dependency : dependencies) {
    if (auto named = choices.find(dependency); named != choices.end())
      append_range(files, named->second);
    else
      files.push_back(dependency);
  }
  return files;
}

} // namespace kerf
