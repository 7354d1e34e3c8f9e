// Every hit, every miss and every reason to decline a command is one row of one table.

#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <map>

namespace kerf {

enum class Counter : uint8_t {
  // Each kind of entry has a hit, and then a miss.
  CommandHit,
  CommandMiss,
  BucketHit,
  BucketMiss,
  HostHit,
  HostMiss,
  ImageHit,
  ImageMiss,
  AssemblerHit,
  AssemblerMiss,
  // A front end is a fork of a paused one, or starts anew.
  FrontEndHit,
  FrontEndMiss,
  // The server has an entry that this machine lacked, or has not.
  RemoteHit,
  RemoteMiss,
  RemoteFailure,
  StoreFailed,
  Served,
  // A command is left to the user's own program for one of these reasons.
  Disabled,
  NoDeviceCode,
  NoObject,
  UnknownProgram,
  OldToolchain,
  Stream,
  SideOutput,
  WholeModule,
  DriverError,
  DriverFiles,
  Output,
  Message,
  LinkOption,
  LinkInput,
  MostlyData,
  Failed,
};

struct CounterRow {
  Counter counter;
  /// The id is stored in files, and never changes.
  llvm::StringLiteral id, text;
};

llvm::ArrayRef<CounterRow> counterTable();
inline const CounterRow &rowOf(Counter counter) {
  return counterTable()[llvm::to_underlying(counter)];
}
inline Counter missOf(Counter hit) { return static_cast<Counter>(llvm::to_underlying(hit) + 1); }
inline bool isRefusal(Counter counter) { return counter >= Counter::Disabled; }

/// This maps ids to counts.
using Counters = std::map<std::string, uint64_t>;
inline void tally(Counters &counters, Counter counter) { ++counters[rowOf(counter).id.str()]; }

struct HitsAndMisses {
  uint64_t hits = 0, misses = 0;
};
/// Adds up all kinds of entry. Front ends are no entries, and the server's hits are among the
/// others.
HitsAndMisses addUpEntries(const Counters &counters);
uint64_t countOf(const Counters &counters, Counter counter);

/// Why a command is to run as it is.
struct Refusal {
  Counter counter = Counter::Failed;
  /// The reason is empty if there is none.
  std::string reason;

  explicit operator bool() const { return !reason.empty(); }
  /// Only the first reason is kept.
  void add(Counter kind, const llvm::Twine &words);

  /// Any error but `Declined` is a failure.
  static Refusal of(Error error);
  std::string toText() const;
  static Refusal fromText(llvm::StringRef text);
};

/// The command is to run as it is. That is no fault of kerf's or of the user's.
struct Declined : llvm::ErrorInfo<Declined, llvm::StringError> {
  explicit Declined(const Refusal &refusal)
      : ErrorInfo(refusal.reason, llvm::inconvertibleErrorCode()), counter(refusal.counter) {}

  inline static char ID;
  Counter counter;
};

inline Error decline(Counter counter, const llvm::Twine &reason) {
  return llvm::make_error<Declined>(Refusal{counter, reason.str()});
}

/// Succeeds if there is no reason.
inline Error decline(const Refusal &refusal) {
  return refusal ? llvm::make_error<Declined>(refusal) : Error::success();
}

} // namespace kerf
