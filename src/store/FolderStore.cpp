// An entry is one file, FOLDER/llvmcache-KEY:
//
//   "kerf-cache 1\n"   a hash of KEY and RECORD, in 64 hexadecimal digits   RECORD
//
// An entry is written under another name and renamed, so a reader never sees half of one. Nothing
// is locked or synced: after a crash the hash reveals a damaged entry, which is then written again.

#include "store/FolderStore.h"

#include "store/Eviction.h"
#include "store/Key.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

constexpr StringLiteral entryHeader = "kerf-cache 1\n";

static std::string checksum(StringRef digest, StringRef payload) {
  return Key(digest).add(payload).digest();
}

std::optional<Record> FolderStore::read(StringRef digest) const {
  std::string path = pathOf(digest);
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  if (!bytes.consume_front(entryHeader))
    return std::nullopt;
  StringRef payload = bytes.substr(digest.size());
  if (!bytes.starts_with(checksum(digest, payload)))
    return std::nullopt;
  // Eviction goes by the access time, which not every file system keeps by itself. With no time
  // given, a file server uses its own clock, so the machines' clocks need not agree.
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return unpack(payload);
}

std::vector<std::optional<Record>> FolderStore::get(ArrayRef<std::string> digests) const {
  std::vector<std::optional<Record>> records;
  for (StringRef digest : digests)
    records.push_back(read(digest));
  return records;
}

std::error_code FolderStore::write(StringRef digest, StringRef payload) {
  uint64_t size = entryHeader.size() + digest.size() + payload.size();
  if (std::error_code code = createFolder(folder))
    return code;
  if (!mayWrite(size))
    return std::make_error_code(std::errc::file_too_large);
  // The temporary file has the entries' prefix too, so one that a killed writer leaves behind is
  // evicted in its turn.
  SmallString<32> unique;
  fs::createUniquePath("new-%%%%%%%%%%%%%%%%", unique, /*MakeAbsolute=*/false);
  std::string temporary = pathOf(unique);
  journal.addTemporary(temporary);
  std::error_code code;
  raw_fd_ostream stream(temporary, code, fs::CD_CreateNew);
  if (code)
    return code;
  stream << entryHeader << checksum(digest, payload) << payload;
  stream.close();
  shareWithGroup(temporary);
  code = stream.has_error() ? stream.error() : fs::rename(temporary, pathOf(digest));
  if (code)
    std::ignore = fs::remove(temporary);
  stream.clear_error();
  bytesStored += size;
  ++entriesStored;
  return code;
}

void FolderStore::put(StringRef digest, const Record &record) {
  if (std::error_code code = write(digest, pack(record)); code && log) {
    log->count(Counter::StoreFailed);
    log->note("cannot store in the cache at " + folder + ": " + code.message());
  }
}

void FolderStore::trim(uint64_t limit) {
  if (Usage stored{entriesStored.exchange(0), bytesStored.exchange(0)}; stored.entries > 0)
    keepWithin(folder, limit, stored, journal);
}

Error FolderStore::clear() const {
  forgetUsage(folder);
  for (const std::string &path : listEntries(folder))
    if (std::error_code code = fs::remove(path))
      return fileError(path, "cannot remove: " + code.message());
  return Error::success();
}

} // namespace kerf
