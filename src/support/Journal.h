#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// Tells another process what this one is about to do, so that the other can bound it, and clean up
/// if it dies. Any thread may write. The default one tells nobody.
class Journal {
public:
  Journal() = default;
  /// A file that is open for appending.
  explicit Journal(int file) : file(file) {}

  /// The file that the work is about.
  void setInput(llvm::StringRef name) const;
  /// A file or folder that must not outlast this process.
  void addTemporary(llvm::StringRef path) const;
  /// A file, or a folder that is still empty, that may stay only after `commitOutputs`.
  void addOutput(llvm::StringRef path) const;
  void commitOutputs() const;

  /// Why a command could not do its work, so that another program is to do it.
  struct Failure {
    std::string reason;
    /// The error to report if that program cannot read the inputs either. Empty unless the failure
    /// may come from damage to an input.
    std::string ifUnreadable;
  };
  /// False if nobody listens.
  bool reportFailure(const Failure &failure) const;

  struct Input {
    std::string name;
    uint64_t bytes = 0;
    unsigned threads = 1;
  };
  /// While one lives, LLVM is reading bytes that nothing has checked yet.
  class Reading {
  public:
    Reading(const Journal &journal, const Input &input);
    Reading(const Reading &) = delete;
    Reading &operator=(const Reading &) = delete;
    ~Reading();

  private:
    int file;
  };

  /// What the other process knows.
  struct State {
    std::string input;
    std::vector<std::string> temporaries, outputs;
    std::optional<Input> reading;
    std::optional<Failure> failure;
    /// Counts the readings so far.
    unsigned readings = 0;
    size_t position = 0;
  };
  /// Adds what has been written since the last time.
  void update(State &state) const;

private:
  void append(llvm::ArrayRef<std::string> entry) const;

  int file = -1;
};

} // namespace kerf
