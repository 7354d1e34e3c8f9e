// An entry's record has what it printed, its dependencies, the questions of its lookups, its cost
// in milliseconds, a hash of what the dependencies and lookups were, and then its values.

#include "store/Cache.h"

#include "store/Eviction.h"
#include "store/Libraries.h"
#include "store/RemoteStore.h"
#include "support/Path.h"

#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <cmath>
#include <set>

using namespace llvm;

namespace kerf {

constexpr size_t fixedFields = 6;
/// A server's chain is followed for so many entries. It is rare for one to have more than two.
constexpr unsigned longestChain = 8;

static Record listIn(StringRef field) { return unpack(field).value_or(Record()); }

static Record valuesOf(Record record) {
  record.erase(record.begin(), record.begin() + fixedFields);
  return record;
}

static Entry toEntry(Record record) {
  Entry entry{.out = record[0], .err = record[1], .dependencies = listIn(record[2])};
  if (uint32_t milliseconds = 0; to_integer(record[4], milliseconds, 10))
    entry.cost = milliseconds / 1e3;
  entry.values = valuesOf(std::move(record));
  return entry;
}

/// A server's record names files that kerf is to hash, and those must be within reason. Only
/// regular files are ever opened.
static bool isPlausible(const Record &record) {
  constexpr uint64_t mostBytesOfList = 16 << 20, mostDependencies = 4096,
                     mostBytesOfHeader = 256 << 20, mostBytes = uint64_t{16} << 30;
  if (record.size() < fixedFields || record[2].size() + record[3].size() > mostBytesOfList)
    return false;
  Record dependencies = listIn(record[2]);
  if (dependencies.size() > mostDependencies)
    return false;
  uint64_t total = 0;
  auto isWithin = [&](StringRef path, uint64_t most) {
    uint64_t size = 0;
    return sys::fs::file_size(path, size) || (size <= most && (total += size) <= mostBytes);
  };
  return all_of(findLibraries(dependencies),
                [&](StringRef path) { return isWithin(path, mostBytes); }) &&
         all_of(listIn(record[3]), [&](StringRef question) {
           return !question.consume_front(Lookup::ofFile("")) ||
                  isWithin(question, mostBytesOfHeader);
         });
}

Cache::Cache() = default;
Cache::~Cache() = default;

Cache::Cache(const Settings &settings, const Journal &journal) : sizeLimit(settings.cacheSize) {
  if (settings.cacheFolder.empty())
    return;
  local.emplace(settings.cacheFolder + "/v1", journal, &log);
  fingerprints.emplace(local->folder + "/fingerprints", journal);
  if (!settings.remote.empty())
    remote = std::make_unique<RemoteStore>(settings, log);
}

/// Each machine reads the files once, and remembers the result for as long as they stay the same.
std::string Cache::fingerprintOf(ArrayRef<std::string> paths) const {
  constexpr uint64_t mostRemembered = 4096;
  if (!isEnabled() || paths.empty())
    return fingerprint(paths);
  std::string identity = localIdentity(paths);
  if (std::optional<Record> known = fingerprints->get(identity).front();
      known && known->size() == 1)
    return known->front();
  // Several lists have the same large libraries.
  std::string contents = paths.size() == 1
                             ? fingerprint(paths)
                             : combineFingerprints(paths, [&](const std::string &path) {
                                 return fingerprintOf(path);
                               });
  if (localIdentity(paths) == identity) {
    fingerprints->put(identity, {contents});
    keepFewerThan(fingerprints->folder, mostRemembered);
  }
  return contents;
}

std::string Cache::digestOf(const Key &key) const {
  return key.digest([&](ArrayRef<std::string> paths) { return fingerprintOf(paths); });
}

/// Returns whether a record's dependencies match this machine's. One that was made with other
/// libraries is left in place, since another machine may have those. The hash of this machine's
/// versions is then added to `key`, which leads on to this machine's own entry.
bool Cache::fits(Key &key, const Record &record) const {
  std::string contents =
      fingerprintOf(findLibraries(listIn(record[2]))) + files.digestOfNow(listIn(record[3]));
  if (contents != record[5])
    key.add(record[2]).add(record[3]).add(contents);
  return contents == record[5];
}

/// Finds the local entry that fits, or leaves `key` at the end of its chain.
std::optional<Entry> Cache::follow(Key &key, std::optional<Record> record) const {
  for (; record && record->size() >= fixedFields; record = local->get(digestOf(key)).front())
    if (fits(key, *record))
      return toEntry(std::move(*record));
  return std::nullopt;
}

/// One key's way along the server's chain.
struct Cache::Search {
  /// This is the place of what is wanted.
  size_t place;
  const Key *first;
  Key next;
  std::string firstDigest, nextDigest;
};

/// Asks the server for the entries that are missing, but for no key twice. Other machines have made
/// its chains, so they are followed apart from the local ones, one link of each in a batch.
void Cache::fetch(ArrayRef<Wanted> wanted, MutableArrayRef<std::optional<Entry>> entries) {
  std::vector<Search> searches;
  std::set<size_t> sought;
  for (auto [place, one] : enumerate(wanted)) {
    for (const Key &key : entries[place] ? ArrayRef<Key>() : one.keys) {
      std::string digest = digestOf(key);
      if (std::scoped_lock lock(vacanciesMutex); vacancies.try_emplace(digest).second) {
        searches.push_back({place, &key, key, digest, digest});
        sought.insert(place);
      }
    }
  }

  for (unsigned link = 0; link < longestChain && !searches.empty(); ++link) {
    std::vector<Search> batch = std::exchange(searches, {});
    auto records = remote->get(map_to_vector(batch, std::mem_fn(&Search::nextDigest)));
    for (auto [search, record] : zip_equal(batch, records)) {
      bool isSound = record && isPlausible(*record);
      if (isSound && !fits(search.next, *record)) {
        search.nextDigest = digestOf(search.next);
        searches.push_back(std::move(search));
      } else if (isSound && wanted[search.place].accepts(valuesOf(*record))) {
        storeLocally(*search.first, *record);
        entries[search.place] = toEntry(std::move(*record));
      } else {
        if (record)
          remote->noteDamage();
        std::scoped_lock lock(vacanciesMutex);
        vacancies[search.firstDigest] = search.nextDigest;
      }
    }
    erase_if(searches, [&](const Search &search) { return entries[search.place].has_value(); });
  }
  for (size_t place : sought)
    log.count(entries[place]        ? Counter::RemoteHit
              : remote->hasFailed() ? Counter::RemoteFailure
                                    : Counter::RemoteMiss);
}

std::optional<Entry> Cache::load(const Key &key) const {
  Key next = key;
  return isEnabled() ? follow(next, local->get(digestOf(key)).front()) : std::nullopt;
}

std::vector<std::optional<Entry>> Cache::loadAll(ArrayRef<Wanted> wanted) {
  std::vector<std::optional<Entry>> entries(wanted.size());
  for (auto [one, entry] : zip_equal(wanted, entries)) {
    for (const Key &key : one.keys) {
      if (std::optional<Entry> found = load(key); found && one.accepts(found->values)) {
        entry = std::move(found);
        break;
      }
    }
  }
  if (remote)
    fetch(wanted, entries);
  return entries;
}

void Cache::storeLocally(Key key, const Record &record) {
  if (!follow(key, local->get(digestOf(key)).front()))
    storeNote(key, record);
}

void Cache::store(Key key, const Entry &entry) {
  if (!isEnabled())
    return;
  Record questions;
  for (const Lookup &lookup : entry.lookups)
    questions.push_back(lookup.question);
  std::vector<std::string> dependencies = findLibraries(entry.dependencies);
  Record record = {entry.out,
                   withoutNotesOnServer(entry.err),
                   pack(entry.dependencies),
                   pack(questions),
                   itostr(std::lround(entry.cost * 1e3)),
                   fingerprintOf(dependencies) + kerf::digestOf(entry.lookups)};
  append_range(record, entry.values);
  // The fingerprint is taken after the run, and must be of the files that the run has used.
  if (any_of(dependencies, [&](StringRef path) { return key.isOlderThan(path); }))
    return;
  if (remote) {
    std::string digest = digestOf(key);
    std::unique_lock lock(vacanciesMutex);
    std::string vacancy = vacancies.lookup(digest);
    lock.unlock();
    if (!vacancy.empty() && key.isCurrent())
      remote->put(vacancy, record);
  }
  storeLocally(std::move(key), record);
}

Record Cache::loadNote(const Key &key) const {
  return isEnabled() ? local->get(digestOf(key)).front().value_or(Record()) : Record();
}

void Cache::storeNote(const Key &key, const Record &record) {
  if (!isEnabled())
    return;
  if (std::string digest = digestOf(key); key.isCurrent())
    local->put(digest, record);
}

void Cache::finish() {
  if (isEnabled())
    local->trim(sizeLimit);
  if (remote)
    remote->finish();
}

Claims &Cache::claims() {
  std::call_once(claimsOpened, [&] { openClaims.emplace(absolutePath(folder())); });
  return *openClaims;
}

Error Cache::clear() { return joinErrors(local->clear(), fingerprints->clear()); }

} // namespace kerf
