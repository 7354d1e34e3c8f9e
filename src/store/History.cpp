// The notes of one source's build are stored under their own hash, and never change. A list says
// which are the last, in rows of a topic, that hash and an output. There is one list for a source
// and an output, so that build folders keep apart, and one for the source alone.

#include "store/History.h"

#include "support/Files.h"
#include "support/Path.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace kerf {

constexpr size_t rowFields = 3;

static Record fieldsOf(StringRef bytes) { return unpack(bytes).value_or(Record()); }

static Key keyOfNotes(StringRef id) { return Key("notes").add(id); }

static std::string withoutDots(StringRef given) {
  SmallString<128> path(absolutePath(given));
  sys::path::remove_dots(path);
  return path.str().str();
}

/// Returns the row of `topic`, or none.
static ArrayRef<std::string> findRow(ArrayRef<std::string> rows, StringRef topic) {
  for (; rows.size() >= rowFields; rows = rows.drop_front(rowFields))
    if (rows.front() == topic)
      return rows.take_front(rowFields);
  return {};
}

std::string brief(StringRef bytes) { return utohexstr(xxh3_64bits(bytes)); }

const std::string &History::Topic::subject() const {
  return source.path.empty() ? history.output : source.path;
}

History::Earlier History::Topic::earlier() const {
  std::vector<Key> keys = history.keysOfLists(source);
  for (const Key &key : keys) {
    Record list = history.cache.loadNote(key);
    ArrayRef<std::string> last = findRow(list, name);
    if (last.empty())
      continue;
    Earlier earlier{.exists = true, .otherOutput = &key == &keys.front() ? "" : last[2]};
    Record topics = history.cache.loadNote(keyOfNotes(last[1]));
    if (ArrayRef<std::string> notes = findRow(topics, name); !notes.empty()) {
      Record rows = fieldsOf(notes[2]);
      earlier.fields = fieldsOf(notes[1]);
      earlier.rows = {std::move_iterator(rows.begin()), std::move_iterator(rows.end())};
    }
    return earlier;
  }
  return {};
}

void History::Topic::note(Record fields) const {
  std::scoped_lock lock(history.mutex);
  source.topics[name].fields = std::move(fields);
}

void History::Topic::addRow(std::string row) const {
  std::scoped_lock lock(history.mutex);
  source.topics[name].rows.insert(std::move(row));
}

History::Topic History::topic(StringRef source, StringRef name, StringRef variant) {
  auto known = std::ranges::find(sources, source, &Source::path);
  return {*this,
          known == sources.end() ? sources.emplace_back(source.str(), variant.str()) : *known,
          name.str()};
}

void History::addLink(StringRef variant) {
  sources.push_back({.variant = variant.str(), .isOthersOwn = true});
}

/// A compiler that is given no output writes to the current folder, and is known by its source.
std::string History::place() const {
  bool isSource = std::ranges::count(sources, output, &Source::path) > 0;
  return withoutDots(isSource ? "." : output);
}

std::vector<Key> History::keysOfLists(const Source &source) const {
  std::string file = source.path.empty() ? "" : realPath(source.path);
  Key ofSource = Key("last builds").add(file).add(source.variant);
  // Two folders may build with one name for their output, such as /dev/null.
  if (!file.empty())
    return {Key(ofSource).add(place()).add(realPath(".")), ofSource};
  return {ofSource.add(withoutDots(output))};
}

void History::makeLast(const Source &source, const std::string &id, ArrayRef<std::string> topics) {
  for (const Key &key : keysOfLists(source)) {
    Record before = cache.loadNote(key), list;
    for (const std::string &topic : topics)
      list.insert(list.end(), {topic, id, place()});
    for (ArrayRef<std::string> rest = before; rest.size() >= rowFields;
         rest = rest.drop_front(rowFields))
      if (!is_contained(topics, rest.front()))
        append_range(list, rest.take_front(rowFields));
    if (list != before)
      cache.storeNote(key, list);
  }
}

/// Returns the names of the topics, and then the hash of their notes.
Record History::saveOne(const Source &source) {
  Record notes, names;
  if (source.isOthersOwn) {
    Record list = cache.loadNote(keysOfLists(source).front());
    for (size_t at = 0; at + rowFields <= list.size() && list[at + 1] == list[1]; at += rowFields)
      names.push_back(list[at]);
    if (!names.empty())
      names.push_back(list[1]);
    return names;
  }
  for (const auto &[name, topic] : source.topics) {
    names.push_back(name);
    notes.insert(notes.end(),
                 {name, pack(topic.fields), pack(Record(topic.rows.begin(), topic.rows.end()))});
  }
  std::string id = brief(pack(notes));
  cache.storeNote(keyOfNotes(id), notes);
  makeLast(source, id, names);
  names.push_back(id);
  return names;
}

void History::save() {
  if (!cache.isEnabled())
    return;
  std::scoped_lock lock(mutex);
  Record receipts;
  for (const Source &source : sources)
    receipts.push_back(pack(saveOne(source)));
  saved = pack(receipts);
}

void History::restore(StringRef receipt) {
  for (const auto &[source, own] : zip(sources, fieldsOf(receipt)))
    if (Record names = fieldsOf(own); !names.empty())
      makeLast(source, names.back(), ArrayRef(names).drop_back());
}

std::string History::fingerprint(const std::string &path, bool isProgram) {
  std::scoped_lock lock(mutex);
  std::string &known = fingerprints[path];
  if (Key key("tool"); known.empty())
    known = brief(cache.digestOf(isProgram ? key.addProgram(path) : key.addInstalled(path)));
  return known;
}

} // namespace kerf
