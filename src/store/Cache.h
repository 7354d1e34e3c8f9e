#pragma once

#include "settings/Settings.h"
#include "store/Claims.h"
#include "store/FolderStore.h"
#include "store/Key.h"
#include "store/Lookups.h"
#include "support/Journal.h"
#include "support/Record.h"

namespace kerf {

class RemoteStore;

/// What a step has made, as far as it can be kept.
struct Entry {
  /// These are the contents of the step's files, or values that stay in memory. An entry names no
  /// path to write to.
  Record values;
  /// The step has printed these.
  std::string out, err;
  /// The step turned out to read these installed files, such as its program's libraries.
  std::vector<std::string> dependencies;
  /// Its compilers turned out to look at these. A loaded entry no longer has them.
  std::vector<Lookup> lookups;
  /// Making it takes so many seconds of CPU time, with nothing cached or paused.
  double cost = 0;
};

/// An entry that is sought.
struct Wanted {
  /// It may be under any of these.
  llvm::ArrayRef<Key> keys;
  /// Returns whether these values have the form that their user relies on.
  std::function<bool(const Record &)> accepts;
};

/// Finds entries by their keys. Any thread may use it.
class Cache {
public:
  /// Makes a cache that is off.
  Cache();
  Cache(const Settings &settings, const Journal &journal);
  Cache(const Cache &) = delete;
  Cache &operator=(const Cache &) = delete;
  ~Cache();

  bool isEnabled() const { return local.has_value(); }
  /// The cache must be on.
  const std::string &folder() const { return local->folder; }

  std::string digestOf(const Key &key) const;
  /// Gives an entry only if its dependencies and lookups are still the same on this machine.
  std::vector<std::optional<Entry>> loadAll(llvm::ArrayRef<Wanted> wanted);
  /// Does the same, but asks no server. Only an entry that a server was asked for is sent there.
  std::optional<Entry> load(const Key &key) const;
  /// Stores `entry`, unless one of its dependencies or a file in `key` has changed meanwhile.
  void store(Key key, const Entry &entry);

  /// A note is a record that kerf keeps for itself, and that may be replaced.
  Record loadNote(const Key &key) const;
  void storeNote(const Key &key, const Record &record);

  /// Completes the stores. If there were any, evicts the least recently used entries until the
  /// limit is met.
  void finish();
  Error clear();

  /// The cache must be on.
  Claims &claims();
  Observer &observer() const { return files; }

  mutable StoreLog log;

private:
  struct Search;

  void fetch(llvm::ArrayRef<Wanted> wanted, llvm::MutableArrayRef<std::optional<Entry>> entries);
  bool fits(Key &key, const Record &record) const;
  void storeLocally(Key key, const Record &record);
  std::string fingerprintOf(llvm::ArrayRef<std::string> paths) const;
  std::optional<Entry> follow(Key &key, std::optional<Record> record) const;

  std::optional<FolderStore> local;
  /// This is null if there is no server.
  std::unique_ptr<RemoteStore> remote;
  /// This maps the identities of a tool's files on one machine to a hash of their contents.
  mutable std::optional<FolderStore> fingerprints;
  uint64_t sizeLimit = 0;
  mutable Observer files;
  /// This maps the digest of each key that the server was asked for to the digest under which its
  /// entry is to be sent, or to nothing.
  llvm::StringMap<std::string> vacancies;
  std::mutex vacanciesMutex;
  std::once_flag claimsOpened;
  std::optional<Claims> openClaims;
};

/// Returns false for a result that is nearly all data, which takes longer to hash and to store than
/// to make again.
inline bool isWorthStoring(uint64_t bytes, uint64_t instructions) {
  return bytes <= (uint64_t{16} << 20) + 1000 * instructions;
}

} // namespace kerf
