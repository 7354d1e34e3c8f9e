// A key is one hash, so a miss alone says nothing. So each command that misses leaves notes of what
// went into its keys, and the next build of the same source compares with those.

#pragma once

#include "store/Cache.h"

#include <deque>
#include <map>
#include <mutex>
#include <set>

namespace kerf {

/// Has the notes of one command, and finds those of the builds before it. Any thread may use it
/// once it has its sources.
class History {
  struct Source;

public:
  struct Notes {
    Record fields;
    /// Rows are added by several threads, and so have no order of their own.
    std::set<std::string> rows;
  };

  struct Earlier : Notes {
    /// There was a build, even if it has left no notes in this cache.
    bool exists = false;
    /// If the source was built only for other outputs, this is the last of those.
    std::string otherOutput;
  };

  /// A topic is a part of a source's build, such as its code for one processor.
  class Topic {
  public:
    Topic(History &history, Source &source, std::string name)
        : history(history), source(source), name(std::move(name)) {}

    /// Messages call the source, or else the output, by this name.
    const std::string &subject() const;
    Earlier earlier() const;
    void note(Record fields) const;
    void addRow(std::string row) const;

    History &history;

  private:
    Source &source;
    std::string name;
  };

  explicit History(Cache &cache) : cache(cache) {}

  /// Returns a topic of the file `source`, or of the output if `source` is empty. Commands that
  /// share an output and have no source, as the device links of a program do, differ by `variant`.
  Topic topic(llvm::StringRef source, llvm::StringRef name, llvm::StringRef variant = "");
  /// Says that the command has a device link of that variant, which another process does. A hit of
  /// the command then restores that link's history too.
  void addLink(llvm::StringRef variant);
  /// Stores the notes as those of the last build.
  void save();
  /// After `save`, returns what the entry of the whole command is to keep.
  const std::string &receipt() const { return saved; }
  /// Makes the build that has left `receipt` the last one again.
  void restore(llvm::StringRef receipt);
  /// Returns a short hash of a program or a library.
  std::string fingerprint(const std::string &path, bool isProgram);

  Cache &cache;
  /// This is the output of the user's command, as that spells it.
  std::string output;
  /// These are the arguments of that command.
  Record arguments;

private:
  struct Source {
    std::string path, variant;
    std::map<std::string, Notes> topics;
    bool isOthersOwn = false;
  };

  std::string place() const;
  std::vector<Key> keysOfLists(const Source &source) const;
  Record saveOne(const Source &source);
  void makeLast(const Source &source, const std::string &id, llvm::ArrayRef<std::string> topics);

  std::mutex mutex;
  std::deque<Source> sources;
  std::string saved;
  llvm::StringMap<std::string> fingerprints;
};

/// Returns a hash that is short enough for notes, and too short for a key.
std::string brief(llvm::StringRef bytes);

} // namespace kerf
