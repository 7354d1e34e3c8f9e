#pragma once

#include "settings/Counters.h"
#include "support/Record.h"

#include <mutex>

namespace kerf {

/// What the stores have to tell when a command ends. Any thread may add to it.
class StoreLog {
public:
  void count(Counter counter) {
    std::scoped_lock lock(mutex);
    tally(counts, counter);
  }
  /// The user is to see each text once.
  void note(const llvm::Twine &text) {
    std::scoped_lock lock(mutex);
    if (!llvm::is_contained(notes, text.str()))
      notes.push_back(text.str());
  }

  /// These may be used once no store is at work.
  Counters counts;
  std::vector<std::string> notes;

private:
  std::mutex mutex;
};

/// Keeps records by the digests of their keys. Any thread may use a store. It never fails a build:
/// a record that cannot be read is a miss, and one that cannot be written is dropped and logged.
class Store {
public:
  virtual ~Store() = default;

  virtual std::vector<std::optional<Record>> get(llvm::ArrayRef<std::string> digests) const = 0;
  virtual void put(llvm::StringRef digest, const Record &record) = 0;
  /// Completes what `put` has left to do. The store may be used again.
  virtual void finish() {}
};

} // namespace kerf
