// An entry's record has what it printed, its dependencies, the questions of its lookups, its cost
// in milliseconds, a hash of what the dependencies and lookups were, and then its values.

#include "store/Cache.h"

#include "store/Eviction.h"
#include "store/Libraries.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"

#include <cmath>

using namespace llvm;

namespace kerf {

constexpr size_t fixedFields = 6;

Cache::Cache(const Settings &settings, const Journal &journal) : sizeLimit(settings.cacheSize) {
  if (settings.cacheFolder.empty())
    return;
  local.emplace(settings.cacheFolder + "/v1", journal, &log);
  fingerprints.emplace(local->folder + "/fingerprints", journal);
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

/// Finds the entry whose dependencies match this machine's. One that was made with other libraries
/// is left in place, since another machine may have those. The hash of this machine's versions is
/// added to `key`, which then leads to this machine's own entry.
std::optional<Entry> Cache::follow(Key &key, std::optional<Record> record) const {
  for (; record && record->size() >= fixedFields; record = local->get(digestOf(key)).front()) {
    Record &fields = *record;
    Entry entry{
        .out = fields[0], .err = fields[1], .dependencies = unpack(fields[2]).value_or(Record())};
    std::string contents = fingerprintOf(findLibraries(entry.dependencies)) +
                           files.digestOfNow(unpack(fields[3]).value_or(Record()));
    if (contents == fields[5]) {
      if (uint32_t milliseconds = 0; to_integer(fields[4], milliseconds, 10))
        entry.cost = milliseconds / 1e3;
      std::move(fields.begin() + fixedFields, fields.end(), std::back_inserter(entry.values));
      return entry;
    }
    key.add(fields[2]).add(fields[3]).add(contents);
  }
  return std::nullopt;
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
  return entries;
}

void Cache::store(Key key, const Entry &entry) {
  if (!isEnabled() || follow(key, local->get(digestOf(key)).front()))
    return;
  Record questions;
  for (const Lookup &lookup : entry.lookups)
    questions.push_back(lookup.question);
  std::vector<std::string> dependencies = findLibraries(entry.dependencies);
  Record record = {entry.out,
                   entry.err,
                   pack(entry.dependencies),
                   pack(questions),
                   itostr(std::lround(entry.cost * 1e3)),
                   fingerprintOf(dependencies) + kerf::digestOf(entry.lookups)};
  append_range(record, entry.values);
  // The fingerprint is taken after the run, and must be of the files that the run has used.
  if (none_of(dependencies, [&](StringRef path) { return key.isOlderThan(path); }))
    storeNote(key, record);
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
}

Claims &Cache::claims() {
  std::call_once(claimsOpened, [&] { openClaims.emplace(absolutePath(folder())); });
  return *openClaims;
}

Error Cache::clear() { return joinErrors(local->clear(), fingerprints->clear()); }

} // namespace kerf
