#include "support/OutputFiles.h"

#include "support/Descriptors.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

static Error cannotWrite(StringRef path, std::error_code code) {
  return make_error<WriteError>(path, code);
}

void OutputFiles::discard() {
  std::scoped_lock lock(mutex);
  for (const auto &entry : stagingFolders)
    std::ignore = fs::remove_directories(entry.second);
  for (const std::string &path : concat<std::string>(createdFiles, createdFolders))
    std::ignore = fs::remove(path);
}

Error OutputFiles::createFolder(StringRef folder) {
  for (StringRef at = folder; !at.empty() && !fs::exists(at); at = sys::path::parent_path(at))
    createdFolders.push_back(at.str());
  for (const std::string &created : reverse(createdFolders))
    journal.addOutput(created);
  if (std::error_code code = fs::create_directories(folder, true, fs::all_all))
    return cannotWrite(folder, code);
  if (std::error_code code = stagingFolder(folder).getError())
    return cannotWrite(folder, code);
  return Error::success();
}

ErrorOr<std::string> OutputFiles::stagingFolder(StringRef folder) {
  if (auto found = stagingFolders.find(folder); found != stagingFolders.end())
    return found->second;
  // Only the name is used as a pattern, because the folder's path may have a '%' of its own.
  SmallString<32> name;
  fs::createUniquePath(".kerf-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
  SmallString<128> staging(folder);
  sys::path::append(staging, name);
  journal.addTemporary(staging);
  if (std::error_code code = fs::create_directory(staging, /*IgnoreExisting=*/false))
    return code;
  return stagingFolders[folder] = staging.str();
}

Expected<std::string> OutputFiles::stage(StringRef path, Existing existing) {
  fs::file_status status;
  bool exists = !fs::status(path, status);
  if (exists && fs::is_directory(status))
    return cannotWrite(path, std::make_error_code(std::errc::is_a_directory));
  if (exists && !fs::is_regular_file(status))
    return path.str();
  if (existing == Existing::Overwrite && (exists || fs::is_symlink_file(path)))
    return path.str();

  // A link to a descriptor, such as /dev/stdout, belongs to the system and is never replaced.
  bool keepsLink = existing != Existing::ReplaceLink || descriptorNamedBy(path);
  SmallString<128> destination(path);
  if (exists && keepsLink && fs::is_symlink_file(path))
    if (std::error_code code = fs::real_path(path, destination))
      return cannotWrite(path, code);

  std::scoped_lock lock(mutex);
  ErrorOr<std::string> folder = stagingFolder(sys::path::parent_path(destination));
  if (!folder)
    return cannotWrite(path, folder.getError());
  pending.push_back({*folder + "/" + std::to_string(pending.size()), destination.str().str()});
  return pending.back().staged;
}

Expected<int> OutputFiles::open(StringRef path, Existing existing) {
  int descriptor = STDOUT_FILENO;
  if (path == "-")
    return descriptor;
  if (fs::file_status ignored; inPlace && fs::status(path, ignored, /*follow=*/false)) {
    journal.addOutput(path);
    if (!fs::openFileForWrite(path, descriptor, fs::CD_CreateNew)) {
      std::scoped_lock lock(mutex);
      createdFiles.push_back(path.str());
      return descriptor;
    }
  }
  Expected<std::string> staged = stage(path, existing);
  if (!staged)
    return staged.takeError();
  if (std::error_code code = fs::openFileForWrite(*staged, descriptor))
    return cannotWrite(path, code);
  return descriptor;
}

Error OutputFiles::write(StringRef path, Writer writer, Existing existing) {
  Expected<int> descriptor = open(path, existing);
  if (!descriptor)
    return descriptor.takeError();
  raw_fd_ostream stream(*descriptor, /*shouldClose=*/path != "-");
  stream.SetBufferSize(1 << 16);
  writer(stream);
  if (path == "-")
    stream.flush();
  else
    stream.close();
  std::error_code code = stream.error();
  stream.clear_error();
  return code ? cannotWrite(path, code) : Error::success();
}

Error OutputFiles::moveIntoPlace(ArrayRef<std::string> stale) {
  for (const std::string &path : stale)
    if (std::error_code code = fs::remove(path))
      return fileError(path, "cannot remove: " + code.message());
  for (const auto &[done, file] : enumerate(pending)) {
    if (std::error_code code = fs::rename(file.staged, file.path)) {
      for (const Pending &moved : ArrayRef(pending).take_front(done))
        std::ignore = fs::remove(moved.path);
      return cannotWrite(file.path, code);
    }
  }
  pending.clear();
  createdFiles.clear();
  createdFolders.clear();
  journal.commitOutputs();
  return Error::success();
}

Error OutputFiles::commit(ArrayRef<std::string> stale) {
  // Signals are blocked, so that an interrupt cannot leave some old files beside some new ones.
  sigset_t all, before;
  ::sigfillset(&all);
  ::pthread_sigmask(SIG_BLOCK, &all, &before);
  Error error = moveIntoPlace(stale);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

} // namespace kerf
