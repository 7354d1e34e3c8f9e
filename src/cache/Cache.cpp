// An entry is one file, FOLDER/v1/llvmcache-KEY:
//
//   "kerf-cache 1\n"   a hash of KEY and RECORD, in 64 hexadecimal digits   RECORD
//
// It is written under another name and renamed, so a reader never sees half of one. Nothing is
// locked or synced: after a crash the hash tells a damaged entry, which is then written again. The
// prefix is the one that LLVM's pruning looks for.

#include "cache/Cache.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

constexpr StringLiteral header = "kerf-cache 1\n", prefix = "llvmcache-";

static std::string checksum(StringRef digest, StringRef payload) {
  return Key(digest).add(payload).digest();
}

/// Writing past `ulimit -f` is not an error but a signal.
static bool mayWrite(uint64_t size) {
  rlimit limit{};
  return ::getrlimit(RLIMIT_FSIZE, &limit) != 0 || size <= limit.rlim_cur;
}

Cache::Cache(const CacheOptions &options)
    : folder(options.folder.empty() ? "" : options.folder + "/v1"), sizeLimit(options.sizeLimit) {}

std::string Cache::pathOf(StringRef digest) const { return (folder + "/" + prefix + digest).str(); }

std::optional<Record> Cache::load(const Key &key) const {
  if (!isEnabled())
    return std::nullopt;
  std::string digest = key.digest(), path = pathOf(digest);
  auto file = MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                    /*IsVolatile=*/true);
  StringRef bytes = file ? (*file)->getBuffer() : "";
  if (!bytes.consume_front(header))
    return std::nullopt;
  StringRef payload = bytes.substr(digest.size());
  if (!bytes.starts_with(checksum(digest, payload)))
    return std::nullopt;
  // Eviction goes by this, and file systems do not all keep it.
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return unpack(payload);
}

void Cache::store(const Key &key, const Record &record) {
  if (!isEnabled() || !key.isCurrent() || fs::create_directories(folder, true, fs::all_all))
    return;
  std::string digest = key.digest(), payload = pack(record);
  if (!mayWrite(header.size() + digest.size() + payload.size()))
    return;
  // What a killed writer leaves behind has the prefix too, and so is evicted in its turn.
  SmallString<32> unique;
  fs::createUniquePath("new-%%%%%%%%%%%%%%%%", unique, /*MakeAbsolute=*/false);
  std::string temporary = pathOf(unique);
  std::error_code code;
  raw_fd_ostream stream(temporary, code, fs::CD_CreateNew);
  if (code)
    return;
  stream << header << checksum(digest, payload) << payload;
  stream.close();
  if (stream.has_error() || fs::rename(temporary, pathOf(digest)))
    std::ignore = fs::remove(temporary);
  stream.clear_error();
  bytesStored += payload.size();
}

void Cache::trim() {
  uint64_t stored = bytesStored.exchange(0);
  if (!isEnabled() || stored == 0)
    return;
  // This lists the whole folder, and a SYCL link stores one small entry from each of many
  // processes.
  bool isNegligible = stored < sizeLimit / 1000;
  CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(isNegligible ? 30 : 0);
  policy.Expiration = std::chrono::seconds(0);
  policy.MaxSizePercentageOfAvailableSpace = 0;
  policy.MaxSizeFiles = 0;
  policy.MaxSizeBytes = std::max<uint64_t>(sizeLimit, 1);
  pruneCache(folder, policy);
}

std::vector<std::string> Cache::listFiles() const {
  std::vector<std::string> paths;
  std::error_code code;
  for (fs::directory_iterator entry(folder, code), end; entry != end && !code;
       entry.increment(code))
    if (sys::path::filename(entry->path()).starts_with(prefix))
      paths.push_back(entry->path());
  return paths;
}

Cache::Usage Cache::usage() const {
  Usage usage;
  for (const std::string &path : listFiles()) {
    if (uint64_t size = 0; !fs::file_size(path, size)) {
      ++usage.entries;
      usage.bytes += size;
    }
  }
  return usage;
}

Error Cache::clear() {
  for (const std::string &path : listFiles())
    if (std::error_code code = fs::remove(path))
      return fileError(path, "cannot remove: " + code.message());
  return Error::success();
}

std::optional<ToolResult> loadResult(const Cache &cache, const Key &key) {
  std::optional<Record> record = cache.load(key);
  if (!record || record->size() < 3)
    return std::nullopt;
  ToolResult result{std::move((*record)[0]), (*record)[1], (*record)[2], {}};
  for (size_t field = 3; field + 1 < record->size(); field += 2) {
    result.dependencies.push_back((*record)[field]);
    if (fileIdentity(result.dependencies.back()) != (*record)[field + 1])
      return std::nullopt;
  }
  return result;
}

void storeResult(Cache &cache, const Key &key, const ToolResult &result) {
  Record record = {result.output, result.out, result.err};
  for (const std::string &path : result.dependencies)
    record.insert(record.end(), {path, fileIdentity(path)});
  cache.store(key, record);
}

} // namespace kerf
