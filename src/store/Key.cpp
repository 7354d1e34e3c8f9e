#include "store/Key.h"

#include "support/Environment.h"
#include "support/Files.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/xxhash.h"

#include <dlfcn.h>
#include <link.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

/// Identifies the program or library that contains the code at `address`.
static std::string identityOfCode(const void *address) {
  Dl_info info;
  link_map *object = nullptr;
  dladdr1(address, &info, reinterpret_cast<void **>(&object), RTLD_DL_LINKMAP);
  StringRef path = object && *object->l_name ? object->l_name : "/proc/self/exe";
  // A build id is the same for every copy, so a reinstalled kerf keeps its cache.
  if (auto file = expectedToOptional(object::ObjectFile::createObjectFile(path)))
    if (object::BuildIDRef id = object::getBuildID(file->getBinary()); !id.empty())
      return toHex(id);
  return fileIdentity(path);
}

std::string buildIdentity() {
  return identityOfCode(reinterpret_cast<const void *>(&buildIdentity)) +
         " " LLVM_VERSION_STRING " " +
         identityOfCode(reinterpret_cast<const void *>(&object::getBuildID));
}

Key &Key::add(StringRef bytes) {
  hash.update(utostr(bytes.size()) + ":");
  hash.update(bytes);
  return *this;
}

Key &Key::addList(ArrayRef<std::string> words) {
  add(utostr(words.size()));
  for (const std::string &word : words)
    add(word);
  return *this;
}

Error Key::addFile(StringRef path, function_ref<void(std::string &)> edit) {
  files.try_emplace(path, fileIdentity(path));
  auto buffer = MemoryBuffer::getFileAsStream(path);
  if (!buffer)
    return fileError(path, "cannot read: " + buffer.getError().message());
  if (edit) {
    std::string bytes = (*buffer)->getBuffer().str();
    edit(bytes);
    add(bytes);
  } else {
    add((*buffer)->getBuffer());
  }
  contents.try_emplace(path, xxh3_64bits((*buffer)->getBuffer()));
  return Error::success();
}

Key &Key::addInstalled(StringRef path) {
  installed.push_back(path.str());
  // A folder counts only by its names, and may be one that the build writes to.
  if (!sys::fs::is_directory(path))
    files.try_emplace(path, fileIdentity(path));
  return add("installed");
}

Key &Key::addProgram(StringRef path) {
  bool isNew = !files.contains(path);
  addInstalled(path);
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!isNew || !file || !(*file)->getBuffer().starts_with("#!"))
    return *this;

  SmallVector<StringRef> words;
  SplitString((*file)->getBuffer(), words, " \t\r\n\"'`;|&()={}<>!");
  for (StringRef word : words) {
    StringRef name =
        word.ltrim('$').take_while([](char letter) { return isAlnum(letter) || letter == '_'; });
    // A word may name a program in several ways: a script computes paths from its own path, and a
    // shell looks up bare names.
    ErrorOr<std::string> onPath = sys::findProgramByName(word);
    std::string candidates[] = {
        word.str(), (sys::path::parent_path(path) + "/" + sys::path::filename(word)).str(),
        onPath ? *onPath : "", variable(name).str()};
    // TMPDIR is left out of the key because each run has a temporary folder of its own.
    if (!name.empty() && name != "TMPDIR" &&
        (word.starts_with("$") || (*file)->getBuffer().contains("${" + name.str())))
      add(candidates[3]);
    for (const std::string &candidate : candidates)
      if (sys::fs::can_execute(candidate))
        addProgram(candidate);
  }
  return *this;
}

Key &Key::addTool(StringRef path) {
  size_t first = installed.size();
  addProgram(path);
  // A program finds libraries relative to its real path, so a copy elsewhere may load other ones.
  for (const std::string &program : drop_begin(installed, first))
    add(realPath(program));
  return addEnvironment({"LD_PRELOAD="});
}

Key &Key::addEnvironment(ArrayRef<StringRef> prefixes) {
  std::vector<std::string> variables = variablesStartingWith(prefixes);
  llvm::sort(variables);
  return addList(variables);
}

std::string Key::digest(function_ref<std::string(ArrayRef<std::string>)> read) const {
  BLAKE3 whole = hash;
  if (!installed.empty())
    whole.update(read(installed));
  return toHex(whole.final(), /*LowerCase=*/true);
}

bool Key::isCurrent() const {
  auto hasSameContents = [](const auto &file) {
    auto buffer = MemoryBuffer::getFileAsStream(file.first());
    return buffer && xxh3_64bits((*buffer)->getBuffer()) == file.second;
  };
  return all_of(contents, hasSameContents) &&
         all_of(files, [](const auto &file) { return file.second == fileIdentity(file.first()); });
}

bool Key::isOlderThan(StringRef path) const {
  using namespace std::chrono;
  // A time that is still to come was set by another clock, and says nothing.
  auto isRecent = [&](const struct stat &status) {
    nanoseconds changed = seconds(status.st_ctim.tv_sec) + nanoseconds(status.st_ctim.tv_nsec);
    return changed > begun.time_since_epoch() && changed <= system_clock::now().time_since_epoch();
  };
  struct stat status{};
  for (StringRef at = path; !at.empty(); at = sys::path::parent_path(at))
    if (::lstat(at.str().c_str(), &status) == 0 && S_ISLNK(status.st_mode) && isRecent(status))
      return true;
  return ::stat(path.str().c_str(), &status) == 0 && !S_ISDIR(status.st_mode) && isRecent(status);
}

} // namespace kerf
