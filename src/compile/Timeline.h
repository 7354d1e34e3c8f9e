#pragma once

#include "support/Error.h"

#include "llvm/Support/JSON.h"

#include <chrono>
#include <string>
#include <vector>

namespace kerf {

/// Where the time of one link went. Times are in seconds from its start.
struct Timeline {
  /// A step that has the link to itself.
  struct Phase {
    std::string name;
    double start = 0, seconds = 0;
  };

  struct Task {
    /// Its first function's name, or "(variables)".
    std::string name;
    uint64_t functions = 0, instructions = 0;
    /// The units that it waits for.
    std::vector<uint32_t> needs;
    /// And all that have a function other than a kernel, if it makes an indirect call.
    bool waitsForAllFunctions = false;
    /// It has such a function.
    bool isCallable = false;
    /// It is a group, whose time includes the optimizer's.
    bool optimizes = false;
    bool hit = false;
    unsigned worker = 0;
    double start = 0, seconds = 0;
    /// Why it missed the cache.
    std::string reason;
  };

  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
  }
  /// Ends a phase that began when the last one ended.
  void endPhase(llvm::StringRef name);

  /// Records that the module is not cut as it was meant to be.
  void addFallback(const llvm::Twine &what);
  /// The line that tells the user of `fallback`, or nothing.
  std::string note() const { return fallback.empty() ? "" : "kerf: note: " + fallback + "\n"; }

  /// The stats file's contents.
  llvm::json::Object toJson() const;
  void writeStats(llvm::raw_ostream &stream) const;
  static Expected<Timeline> readStats(llvm::StringRef text);
  /// In Chrome's trace event format.
  void writeTrace(llvm::raw_ostream &stream) const;

  std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
  /// The whole result came from the cache, so there are no units.
  bool hit = false;
  /// What was done as one unit or one group instead of many, and why.
  std::string fallback;
  /// How long a link took that is over.
  std::optional<double> length;
  std::vector<Phase> phases;
  std::vector<Task> tasks;
};

} // namespace kerf
