// A command is a graph of steps. A driver's plan is read into one, rewrites replace steps by better
// ones, and `execute` runs it.
//
// A step runs a program, or calls a function. The function may answer with more steps, since only a
// module tells how it can be cut. The step is then done once those are, and what they have printed
// and read counts as its own. So a whole link is one step to the cache, and so is each bucket.

#pragma once

#include "process/Process.h"
#include "steps/Job.h"
#include "steps/Timeline.h"
#include "store/Cache.h"
#include "support/Masks.h"
#include "support/OutputFiles.h"

#include <atomic>

namespace kerf {

struct Step;
class StepGraph;

struct Result : Entry {
  /// Any status but 0 fails the whole graph with `StepFailed`.
  int status = 0;
  /// This is false if the step may have read something that is neither in a key nor among its
  /// dependencies. Then nothing that contains the step is stored.
  bool isRepeatable = true;
  /// These go to the timeline's `fallback` and `choices`.
  std::vector<std::string> fallbacks, choices;
  /// The executor counts these, besides the hits and misses of the cache.
  std::vector<Counter> counts;

  /// The cache and the paused front ends have spared so much of the cost. Forks of those, which are
  /// no children of this process, have spent so much.
  double saved = 0, spentByForks = 0;

  /// Takes over what a program has said and loaded.
  void add(ProcessResult run);
};

struct StepFailed : llvm::ErrorInfo<StepFailed, llvm::StringError> {
  StepFailed(const llvm::Twine &name, Result result)
      : ErrorInfo(name + " failed: " + llvm::StringRef(result.err).trim(),
                  llvm::inconvertibleErrorCode()),
        result(std::move(result)) {}

  inline static char ID;
  Result result;
};

struct CachePolicy {
  /// A miss is counted too.
  Counter hit;
  /// The entry may be under any of these.
  std::vector<Key> keys;
  /// If there are any, the entry's values are the contents of these files.
  std::vector<std::string> files;
  /// The stored entry has placeholders for these values.
  Masks masks;
  /// Returns the place of the key for a new entry, or nothing if it is not to be stored. It may
  /// complete the entry. By default the first key is taken.
  std::function<std::optional<size_t>(Entry &)> choose;
  /// Returns whether stored values have the step's form. By default there is one, or one for each
  /// file. An entry of another form is a miss.
  std::function<bool(const Record &)> accepts;
  /// If these are set, the entry has one more value. The first makes it, and after a hit the second
  /// gets it back.
  std::function<std::string()> remember;
  std::function<void(llvm::StringRef)> recall;
};

inline std::optional<size_t> firstKeyIf(bool isStored) {
  return isStored ? std::optional<size_t>(0) : std::nullopt;
}

/// What another machine needs in order to do a step, and to answer with its values.
struct Errand {
  /// Errands with the same setup may go together.
  std::shared_ptr<const std::string> setup;
  Record request;
};

/// What the executor gives to a step's function.
struct StepContext {
  Step &step;
  /// This is the result of the step before this one, if this one `followsAll`.
  Result &previous;
  /// These appear together, once the whole graph has succeeded.
  OutputFiles &outputs;
  /// This is set once another step has failed.
  const std::atomic<bool> &isCancelled;

  /// Runs a program in the step's slot, and ends it if the graph is cancelled.
  Expected<ProcessResult> run(const Job &job, bool listsLibraries = false) const;
};

/// A step's function returns the steps that complete it, an error, or nothing.
class Action : public std::function<Expected<StepGraph>(StepContext &)> {
public:
  Action() = default;
  template <std::invocable<StepContext &> Function> Action(Function call);
};

struct Step {
  /// A step with a name is a phase of the timeline.
  std::string name;
  /// These are the artifacts that the step reads and makes: paths, or any other names for what
  /// stays in memory. A step waits for the earlier ones of its graph that make what it reads.
  std::vector<std::string> in, out;
  /// The step waits for all earlier ones of its graph.
  bool followsAll = false;
  /// The job is run unless there is an action.
  Job job;
  Action action;
  std::optional<CachePolicy> cache;

  /// The step compiles a bucket or an image. Such steps are many and long. So the others go first,
  /// and then the one with the most instructions on its longest path.
  std::optional<Timeline::Task> task;
  uint64_t instructions = 0;
  /// The step needs about this many bytes.
  uint64_t memory = 0;
  std::optional<Errand> errand;
  /// Returns why a step that has just been done was not in the cache, or nothing.
  std::function<std::string(const Step &)> explainMiss;
  /// The executor keeps that answer here.
  std::string reason;

  /// The steps within this one are for this GPU.
  std::string architecture;
  /// Their errors are about this file.
  std::string subject;
  /// Unless the step has values itself, it ends with those of the last step within it.
  Result result;
};

/// The steps are in the order in which their messages are printed.
class StepGraph : public std::vector<Step> {
public:
  using vector::vector;

  Step &add(Step step) { return emplace_back(std::move(step)); }
  /// Adds a step that follows all the others.
  Step &then(std::string name, Action action) {
    return add({.name = std::move(name), .followsAll = true, .action = std::move(action)});
  }
  Step &then(Action action) { return then("", std::move(action)); }
  /// Puts `steps` in the place of the one at `place`, and returns the place after them.
  size_t replace(size_t place, StepGraph steps);
};

template <std::invocable<StepContext &> Function> Action::Action(Function call) {
  function::operator=(
      [call = std::move(call)](StepContext & context) mutable -> Expected<StepGraph> {
        using Answer = decltype(call(context));
        if constexpr (std::is_void_v<Answer>) {
          call(context);
        } else if constexpr (std::is_same_v<Answer, Error>) {
          if (Error error = call(context))
            return error;
        } else {
          return call(context);
        }
        return StepGraph();
      });
}

} // namespace kerf
