#pragma once

#include "plan/Piece.h"
#include "settings/Counters.h"
#include "support/Error.h"

#include "llvm/Support/JSON.h"

#include <chrono>
#include <string>
#include <vector>

namespace kerf {

/// Records where the time of one link or compile went. Times are in seconds from its start.
struct Timeline {
  /// A phase is a step with a name.
  struct Phase {
    std::string name;
    double start = 0, seconds = 0;
    /// This is empty for a phase that serves no one architecture.
    std::string architecture;
  };

  /// This is one device job, or one device link.
  struct Architecture {
    std::string name;
    double start = 0, seconds = 0;
    bool hit = false;
  };

  /// A command of a build may be the work of several processes.
  struct Command {
    /// The kind is "compile" or "link", and the subject is the output or else the source.
    std::string id, kind, subject;
    /// If kerf has run the command as it is, this says why.
    std::string reason;
  };

  /// A task compiles a bucket or an image. The stats file calls these "units".
  struct Task {
    /// The name is that of a function in the piece, or `variablesName`.
    std::string name;
    uint64_t functions = 0, instructions = 0;
    /// These are why the piece's symbols are together.
    std::vector<NamedTie> ties;
    /// These are the places of the earlier tasks that it waited for.
    std::vector<uint32_t> needs;
    /// It has a kernel with an indirect call, and so waited for all tasks that are callable too.
    bool waitsForAllFunctions = false;
    bool isCallable = false;
    /// It is a group, whose time includes the optimizer's.
    bool optimizes = false;
    bool hit = false;
    unsigned worker = 0;
    double start = 0, seconds = 0;
    /// This is why it missed the cache.
    std::string reason;
    std::string architecture;
    /// This is the source of a bucket, or the output of its link, as the user has spelled it.
    std::string source;
    /// This program compiles an image. It is empty for a bucket.
    std::string tool;
  };

  double now() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - origin).count();
  }

  /// Adds a phase that began with the command, and is no step.
  void endPhase(llvm::StringRef name) { phases.push_back({name.str(), 0, now()}); }
  /// Each of these leaves out what the timeline has already.
  void addFallback(llvm::StringRef reason);
  void addChoice(const std::string &choice);
  /// Adds a part of the same command, which has started no earlier.
  void absorb(Timeline part);
  /// Returns the line that tells the user of `fallback`, or nothing.
  std::string note() const { return fallback.empty() ? "" : "kerf: note: " + fallback + "\n"; }

  /// Returns the stats file's contents.
  llvm::json::Object toJson() const;
  void writeStats(llvm::raw_ostream &stream) const;
  static Expected<Timeline> readStats(llvm::StringRef text);
  /// Writes the same in Chrome's trace event format.
  void writeTrace(llvm::raw_ostream &stream) const;

  std::chrono::steady_clock::time_point origin = std::chrono::steady_clock::now();
  /// This is the same moment, in seconds since 1970.
  double startedAt =
      std::chrono::duration<double>(std::chrono::system_clock::now().time_since_epoch()).count();
  Command command;
  std::vector<Architecture> architectures;
  /// The whole result came from the cache, so there are no tasks.
  bool hit = false;
  /// Version 1 of the stats has this field. Only a stored file can say "native".
  std::string engine = "portable";
  /// Each of these says which of several sound ways was taken, and why. Unlike a fallback, they
  /// are usual for the toolchain, and so are told only to a user who asks.
  std::vector<std::string> choices;
  /// Each of these says why a step that is no task, such as the whole command, has missed the
  /// cache.
  std::vector<std::string> reasons;
  /// This says what was done in one bucket instead of many, and why.
  std::string fallback;
  /// This is set only for a link that is over.
  std::optional<double> length;
  std::vector<Phase> phases;
  std::vector<Task> tasks;
  Counters counters;
  /// The command's processes have used so much CPU time, and would have used so much more with
  /// nothing cached or paused. Older files have neither.
  double cpuSeconds = 0, savedSeconds = 0;
};

} // namespace kerf
