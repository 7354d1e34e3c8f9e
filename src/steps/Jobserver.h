#pragma once

#include "steps/JobSlots.h"
#include "support/Error.h"

#include "llvm/ADT/StringRef.h"

#include <atomic>
#include <memory>

namespace kerf {

/// A client of GNU make's jobserver: a pipe with a byte, or token, for each further job that the
/// build may run. Every client may run one job without a token.
class Jobserver final : public JobSlots {
public:
  /// Connects to the jobserver that MAKEFLAGS names, or returns null if it names none. If this
  /// process cannot reach it, the error says why, and what the user can do about it.
  static Expected<std::unique_ptr<Jobserver>> connect(llvm::StringRef makeFlags);
  Jobserver(const Jobserver &) = delete;
  Jobserver &operator=(const Jobserver &) = delete;
  ~Jobserver() override;

  bool tryTake() override;
  void giveBack() override;
  /// The descriptor is negative in a serial build.
  int descriptor() const override { return pipe; }

  /// Returns every token, including those that a process forked from this one has taken.
  void giveAllBack();

private:
  /// Tokens are counted by their value, because make wants the same bytes back.
  using Counts = std::atomic<unsigned>[256];

  Jobserver(int pipe, Counts &held) : pipe(pipe), held(held) {}
  static Expected<std::unique_ptr<Jobserver>> create(int pipe);

  bool giveBack(unsigned char token);

  int pipe;
  /// The counts are in shared memory, so that the supervisor can return a dead child's tokens.
  Counts &held;
};

} // namespace kerf
