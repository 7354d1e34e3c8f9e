#pragma once

#include "llvm/ADT/StringRef.h"

#include <array>
#include <atomic>
#include <memory>

namespace kerf {

/// A client of GNU make's jobserver: a pipe with a byte, or token, for each further job that the
/// build may run. Every client may run one job without a token.
class Jobserver {
public:
  /// The one that MAKEFLAGS names. Null if it names none, or one that did not reach this process.
  static std::unique_ptr<Jobserver> connect(llvm::StringRef makeFlags);
  Jobserver(const Jobserver &) = delete;
  Jobserver &operator=(const Jobserver &) = delete;
  ~Jobserver();

  /// Never waits.
  bool tryTake();
  /// Does nothing if no token is held.
  void giveBack();
  /// Is readable when there may be a token. Negative if there never will be.
  int descriptor() const { return abandoned ? -1 : pipe; }

  /// Gives all tokens back, and takes no more. Safe in a signal handler.
  void abandon();

private:
  explicit Jobserver(int pipe) : pipe(pipe) {}

  bool giveBack(unsigned char token);

  int pipe;
  /// How many of each byte were taken: the server wants the same ones back.
  std::array<std::atomic<unsigned>, 256> held = {};
  std::atomic<bool> abandoned = false;
};

} // namespace kerf
