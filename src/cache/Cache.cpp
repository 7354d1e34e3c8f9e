// An entry is one file, FOLDER/v1/llvmcache-KEY:
//
//   "kerf-cache 1\n"   a hash of KEY and RECORD, in 64 hexadecimal digits   RECORD
//
// An entry is written under another name and renamed, so a reader never sees half of one. Nothing
// is locked or synced: after a crash the hash reveals a damaged entry, which is then written again.
//
// FOLDER/v1/fingerprints has entries of the same form. They map the identities of a tool's files on
// one machine to a hash of those files' contents.

#include "cache/Cache.h"

#include "cache/Eviction.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <fcntl.h>
#include <sys/stat.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

constexpr StringLiteral header = "kerf-cache 1\n", fingerprints = "/fingerprints";

static std::string checksum(StringRef digest, StringRef payload) {
  return Key(digest).add(payload).digest();
}

static std::string pathOf(StringRef folder, StringRef digest) {
  return (folder + "/" + entryPrefix + digest).str();
}

static std::optional<Record> readEntry(StringRef folder, StringRef digest) {
  std::string path = pathOf(folder, digest);
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  if (!bytes.consume_front(header))
    return std::nullopt;
  StringRef payload = bytes.substr(digest.size());
  if (!bytes.starts_with(checksum(digest, payload)))
    return std::nullopt;
  // Eviction goes by the access time, which not every file system keeps by itself. With no time
  // given, a file server uses its own clock, so the machines' clocks need not agree.
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return unpack(payload);
}

/// Returns the size of the entry, or 0 if the entry's file could not be created.
static uint64_t writeEntry(const std::string &folder, StringRef digest, const Record &record,
                           const Journal &journal) {
  std::string payload = pack(record);
  uint64_t size = header.size() + digest.size() + payload.size();
  if (!createFolder(folder) || !mayWrite(size))
    return 0;
  // The temporary file has the entries' prefix too, so one that a killed writer leaves behind is
  // evicted in its turn.
  SmallString<32> unique;
  fs::createUniquePath("new-%%%%%%%%%%%%%%%%", unique, /*MakeAbsolute=*/false);
  std::string temporary = pathOf(folder, unique);
  journal.addTemporary(temporary);
  std::error_code code;
  raw_fd_ostream stream(temporary, code, fs::CD_CreateNew);
  if (code)
    return 0;
  stream << header << checksum(digest, payload) << payload;
  stream.close();
  shareWithGroup(temporary);
  if (stream.has_error() || fs::rename(temporary, pathOf(folder, digest)))
    std::ignore = fs::remove(temporary);
  stream.clear_error();
  return size;
}

Cache::Cache(const CacheOptions &options)
    : folder(options.folder.empty() ? "" : options.folder + "/v1"), sizeLimit(options.sizeLimit),
      journal(options.journal) {}

std::string Cache::fingerprintOf(ArrayRef<std::string> paths) const {
  constexpr uint64_t mostRemembered = 4096;
  if (!isEnabled() || paths.empty())
    return fingerprint(paths);
  std::string known = (folder + fingerprints).str(), identity = localIdentity(paths);
  if (std::optional<Record> record = readEntry(known, identity); record && record->size() == 1)
    return record->front();
  std::string contents = fingerprint(paths);
  if (localIdentity(paths) == identity && writeEntry(known, identity, {contents}, journal))
    keepFewerThan(known, mostRemembered);
  return contents;
}

std::string Cache::digestOf(const Key &key) const {
  return key.digest([&](ArrayRef<std::string> paths) { return fingerprintOf(paths); });
}

std::optional<Record> Cache::load(const Key &key) const {
  return isEnabled() ? readEntry(folder, digestOf(key)) : std::nullopt;
}

void Cache::store(const Key &key, const Record &record) {
  if (!isEnabled())
    return;
  if (std::string digest = digestOf(key); key.isCurrent()) {
    uint64_t size = writeEntry(folder, digest, record, journal);
    bytesStored += size;
    entriesStored += size > 0;
  }
}

void Cache::trim() {
  Usage stored{entriesStored.exchange(0), bytesStored.exchange(0)};
  if (isEnabled() && stored.entries > 0)
    keepWithin(folder, sizeLimit, stored, journal);
}

Usage Cache::usage() const { return measure(folder); }

Error Cache::clear() {
  forgetUsage(folder);
  for (const std::string &place : {folder, (folder + fingerprints).str()})
    for (const std::string &path : listEntries(place))
      if (std::error_code code = fs::remove(path))
        return fileError(path, "cannot remove: " + code.message());
  return Error::success();
}

/// Finds the stored result whose dependencies match this machine's. A result that was made with
/// other libraries is left in place, since another machine may have those. The hash of this
/// machine's versions is added to `key`, which then leads to this machine's own entry.
static std::optional<ToolResult> findResult(const Cache &cache, Key &key) {
  constexpr size_t fixedFields = 4;
  for (Record record; (record = cache.load(key).value_or(Record())).size() >= fixedFields;) {
    std::vector<std::string> dependencies(record.begin() + fixedFields, record.end());
    std::string contents = cache.fingerprintOf(dependencies);
    if (contents == record[3])
      return ToolResult{std::move(record[0]), record[1], record[2], std::move(dependencies)};
    key.addList(dependencies).add(contents);
  }
  return std::nullopt;
}

std::optional<ToolResult> loadResult(const Cache &cache, Key key) { return findResult(cache, key); }

void storeResult(Cache &cache, Key key, const ToolResult &result) {
  if (!cache.isEnabled() || findResult(cache, key))
    return;
  Record record = {result.output, result.out, result.err, cache.fingerprintOf(result.dependencies)};
  append_range(record, result.dependencies);
  // The fingerprint is taken after the run, and must be of the files that the run has used.
  if (none_of(result.dependencies, [&](StringRef path) { return key.isOlderThan(path); }))
    cache.store(key, record);
}

} // namespace kerf
