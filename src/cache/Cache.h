#pragma once

#include "cache/Key.h"
#include "support/Journal.h"
#include "support/Record.h"

#include <atomic>

namespace kerf {

struct CacheOptions {
  /// Empty turns the cache off.
  std::string folder;
  uint64_t sizeLimit = uint64_t{5} << 30;
  Journal journal;
};

/// Records by key, in a folder that any number of threads, processes and machines may share.
///
/// The cache never fails a build: what cannot be read is a miss, and what cannot be written is
/// lost.
class Cache {
public:
  explicit Cache(const CacheOptions &options);

  bool isEnabled() const { return !folder.empty(); }
  /// Not while other threads use it.
  void disable() { folder.clear(); }

  /// `fingerprint(paths)`, which each machine works out only once for as long as they stay the
  /// same.
  std::string fingerprintOf(llvm::ArrayRef<std::string> paths) const;
  std::string digestOf(const Key &key) const;

  std::optional<Record> load(const Key &key) const;
  /// Does nothing if a file in `key` has changed since it was hashed.
  void store(const Key &key, const Record &record);
  /// If anything was stored, evicts the least recently used entries until the limit is met.
  void trim();

  struct Usage {
    uint64_t entries = 0, bytes = 0;
  };
  Usage usage() const;
  /// Removes kerf's entries, and nothing else in the folder.
  Error clear();

private:
  std::string folder;
  uint64_t sizeLimit;
  Journal journal;
  std::atomic<uint64_t> bytesStored = 0;
};

/// A run of another program, or a whole link, that succeeded.
struct ToolResult {
  /// The file that it wrote, and what it printed.
  std::string output, out, err;
  /// Files that it turned out to depend on, such as its libraries.
  std::vector<std::string> dependencies;
};

/// Only a result whose dependencies had the contents that they have here and now.
std::optional<ToolResult> loadResult(const Cache &cache, Key key);
void storeResult(Cache &cache, Key key, const ToolResult &result);

} // namespace kerf
