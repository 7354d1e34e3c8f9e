// A task is what a worker is asked, and its result is the answer. The result depends on nothing but
// the request and the options, so the request is also the cache's key, and the result its entry.

#pragma once

#include "index/Parameters.h"
#include "support/Record.h"

#include <array>
#include <cstdint>

namespace kerf {

/// These are the most registers of each kind that any callable function uses. An indirect call may
/// need as many.
using Maxima = std::array<int64_t, 4>;

inline void raiseMaxima(Maxima &maxima, const Maxima &more) {
  for (size_t kind = 0; kind < maxima.size(); ++kind)
    maxima[kind] = std::max(maxima[kind], more[kind]);
}

/// A summary is all that a caller needs to know of a compiled AMDGPU function.
struct Summary {
  std::string function;
  /// Only the engine that wrote them reads the contents: see `amdgpu/Summaries.cpp` and
  /// `toolchain/CalleeFacts.h`.
  std::string contents;
};

/// A shared callee is optimized apart from its callers, so this tells what they have in common.
struct SharedCallee {
  std::string function;
  /// Each of these has the names and values of the attributes that it inherits from some kernels.
  std::vector<Record> kernels;
  Parameters parameters;
};

enum class Work : uint8_t {
  /// The worker generates code for an optimized module, against its callees' summaries.
  Generate,
  /// The worker optimizes, and answers with a module.
  Optimize,
  /// The worker runs only the back end's module passes, and answers with a module.
  Lower,
  /// The worker optimizes a module that has all its callees, and generates its code.
  OptimizeAndGenerate,
  /// The worker generates code for an optimized module that has all its callees.
  GenerateAlone,
  /// The worker optimizes, less the longest run of function passes, and answers with a module.
  StartOptimizing,
  /// The worker runs those function passes, and then does as for `Generate`.
  FinishAndGenerate,
};

inline bool optimizes(Work work) {
  return work == Work::Optimize || work == Work::OptimizeAndGenerate ||
         work == Work::StartOptimizing;
}

/// These are hashes of four sides of a module, by which `--explain` tells what an edit has changed.
struct Aspects {
  uint64_t instructions = 0, attributes = 0, debugLines = 0, constants = 0;
};

struct TaskRequest {
  std::string module;
  /// These are the summaries of the functions in other units that this one calls.
  std::vector<Summary> callees;
  /// These are pairs of names: an alias that the unit calls, then the callee that it stands for.
  std::vector<std::string> aliases;
  /// In the whole module, these functions are free to save no registers.
  std::vector<std::string> savingNothing;
  /// The maxima are given if one of the unit's kernels can reach an indirect call.
  std::optional<Maxima> maxima;
  Work work = Work::Generate;
  /// Other groups call these functions of this one.
  std::vector<SharedCallee> sharedCallees;
  /// These are the attributes that the optimizer has given to the callees in other groups.
  std::vector<Summary> calleeAttributes;

  Record toRecord() const;
  static std::optional<TaskRequest> fromRecord(Record record);
};

struct TaskResult {
  /// The code is an object, PTX or a module.
  std::string code;
  std::vector<Summary> summaries;
  /// These maxima are taken over the unit's own functions.
  Maxima maxima = {};
  std::vector<std::string> warnings;
  /// The error is not empty if the task failed.
  std::string error;
  /// If the back end did something that other units would have had to see, this says what.
  std::string needsWholeModule;
  /// These are the attributes of the request's `sharedCallees`.
  std::vector<Summary> attributes;
  /// These are the aspects of the request's module.
  Aspects aspects;

  /// The code may be large, and is moved.
  Record toRecord() &&;
  static std::optional<TaskResult> fromRecord(Record record);
};

} // namespace kerf
