#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <memory>

namespace kerf {

/// A client of GNU make's jobserver: a pipe with a byte, or token, for each further job that the
/// build may run. Every client may run one job without a token.
class Jobserver {
public:
  /// The one that MAKEFLAGS names. Null if it names none. If it names one that this process
  /// cannot reach, the error says why, and what the user can do about it.
  static Expected<std::unique_ptr<Jobserver>> connect(llvm::StringRef makeFlags);
  Jobserver(const Jobserver &) = delete;
  Jobserver &operator=(const Jobserver &) = delete;
  ~Jobserver();

  /// Never waits.
  bool tryTake();
  /// Does nothing if no token is held.
  void giveBack();
  /// Is readable when there may be a token. Negative if there never will be.
  int descriptor() const { return pipe; }

  /// Those that a process forked from this one has taken, too.
  void giveAllBack();

private:
  /// How many of each byte were taken: the server wants the same ones back.
  using Counts = std::atomic<unsigned>[256];

  Jobserver(int pipe, Counts &held) : pipe(pipe), held(held) {}
  static Expected<std::unique_ptr<Jobserver>> create(int pipe);

  bool giveBack(unsigned char token);

  int pipe;
  /// In memory that a fork shares.
  Counts &held;
};

} // namespace kerf
