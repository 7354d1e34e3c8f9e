#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// Tells the supervisor what this process is about to do, so that it can enforce limits, and clean
/// up if this process dies. Any thread may write. A default journal discards its entries.
class Journal {
public:
  Journal() = default;
  /// `file` must be open for appending.
  explicit Journal(int file) : file(file) {}

  /// Names the file that a message blames if this process dies.
  void setInput(llvm::StringRef name) const;
  /// Records a file or folder that must not outlast this process.
  void addTemporary(llvm::StringRef path) const;
  /// Records a file or an empty folder to remove if this process fails before `commitOutputs`.
  void addOutput(llvm::StringRef path) const;
  void commitOutputs() const;

  /// Asks the supervisor to run the fallback, since the command cannot do its work for this reason.
  /// Returns false if there is no supervisor.
  bool reportFailure(llvm::StringRef reason) const;

  struct Input {
    std::string name;
    uint64_t bytes = 0;
    unsigned threads = 1;
  };
  /// Marks a scope in which LLVM reads unchecked bytes, so the limits on reading apply.
  class Reading {
  public:
    Reading(const Journal &journal, const Input &input);
    Reading(const Reading &) = delete;
    Reading &operator=(const Reading &) = delete;
    ~Reading();

  private:
    int file;
  };

  /// What the supervisor has learned from the journal.
  struct State {
    std::string input;
    std::vector<std::string> temporaries, outputs;
    std::optional<Input> reading;
    std::optional<std::string> failure;
    /// Counts the readings so far.
    unsigned readings = 0;
    /// How many bytes of the journal have been applied.
    size_t position = 0;
  };
  /// Applies to `state` the entries that were written since its last update.
  void update(State &state) const;

private:
  void append(llvm::ArrayRef<std::string> entry) const;

  int file = -1;
};

} // namespace kerf
