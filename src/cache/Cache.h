#pragma once

#include "cache/Folder.h"
#include "cache/Key.h"
#include "support/Journal.h"
#include "support/Record.h"

#include <atomic>

namespace kerf {

struct CacheOptions {
  /// The cache is off if the folder's name is empty.
  std::string folder;
  uint64_t sizeLimit = uint64_t{5} << 30;
  Journal journal;
};

/// Stores records by key, in a folder that any number of threads, processes and machines may share.
///
/// The cache never fails a build: an entry that cannot be read is a miss, and one that cannot be
/// written is dropped.
class Cache {
public:
  explicit Cache(const CacheOptions &options);

  bool isEnabled() const { return !folder.empty(); }
  /// Turns the cache off. No other thread may be using it.
  void disable() { folder.clear(); }

  /// Returns `fingerprint(paths)`. Each machine computes that once, and remembers it for as long as
  /// the files stay the same.
  std::string fingerprintOf(llvm::ArrayRef<std::string> paths) const;
  std::string digestOf(const Key &key) const;

  std::optional<Record> load(const Key &key) const;
  /// Stores `record`, unless a file in `key` has changed since it was hashed.
  void store(const Key &key, const Record &record);
  /// If anything was stored, evicts the least recently used entries until the limit is met.
  void trim();

  Usage usage() const;
  /// Removes kerf's entries, and nothing else in the folder.
  Error clear();

private:
  std::string folder;
  uint64_t sizeLimit;
  Journal journal;
  std::atomic<uint64_t> entriesStored = 0, bytesStored = 0;
};

/// Returns false for a result that is nearly all data, which takes longer to hash and to store than
/// to make again.
inline bool isWorthStoring(uint64_t bytes, uint64_t instructions) {
  return bytes <= (uint64_t{16} << 20) + 1000 * instructions;
}

/// The result of a successful run of another program, or of a whole link.
struct ToolResult {
  /// These hold the file that the run wrote, its standard output and its standard error.
  std::string output, out, err;
  /// The run turned out to depend on these files, such as its shared libraries.
  std::vector<std::string> dependencies;
};

/// Returns a stored result only if its dependencies still have the same contents on this machine.
std::optional<ToolResult> loadResult(const Cache &cache, Key key);
void storeResult(Cache &cache, Key key, const ToolResult &result);

} // namespace kerf
