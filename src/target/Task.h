// A task is what a worker is asked, and its result is the answer. The result depends on nothing but
// the request and the options, so the request is also the cache's key, and the result its entry.

#pragma once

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

/// A summary is all that a caller needs to know of an AMDGPU function that another piece has.
struct Summary {
  std::string function;
  /// These are its registers and resource figures: see `toolchain/CalleeFacts.h`.
  std::string facts;
  /// These are its attributes once it is optimized, for a caller that is yet to be.
  std::string attributes;
  /// It may save no registers, so no call of it may be a tail call.
  bool savesNothing = false;
};

/// What a piece cannot see of a function of its own that other pieces use.
struct SharedCallee {
  std::string function;
  /// Another piece calls it by name, and needs its summary.
  bool isCalled = false;
  /// In the whole module it is free to save no registers.
  bool savesNothing = false;
  /// These are the names and values of the attributes that it inherits from its kernels.
  Record inherited;
  /// This has each parameter's `Parameter::common`.
  Record arguments;
};

enum class Work : uint8_t {
  /// Generate code for an optimized module, against its callees' summaries.
  Generate,
  /// Optimize, and answer with a module.
  Optimize,
  /// Lay out the LDS of a whole program, and answer with a module.
  LayOutLds,
  /// Take all the back end's decisions for the whole of an optimized program, and answer with a
  /// module. Only kerf's own LLVM can.
  RunModulePasses,
  OptimizeAndGenerate,
  /// Generate code for an optimized module that has all its callees.
  GenerateAlone,
};

inline bool optimizes(Work work) {
  return work == Work::Optimize || work == Work::OptimizeAndGenerate;
}

struct TaskRequest {
  std::string module;
  Work work = Work::Generate;
  /// The piece calls these functions of other pieces.
  std::vector<Summary> callees;
  std::vector<SharedCallee> sharedCallees;
  /// The maxima are given if one of the piece's kernels can reach an indirect call.
  std::optional<Maxima> maxima;
  /// Such a call may arrive at these functions of other pieces, which this one never calls by name.
  std::vector<std::string> indirectTargets;

  bool hasBorder() const { return !callees.empty() || !sharedCallees.empty() || maxima; }

  /// The module may be large, and is moved.
  Record toRecord() &&;
  static std::optional<TaskRequest> fromRecord(Record record);
};

struct TaskResult {
  /// The code is an object, PTX or a module.
  std::string code;
  /// These are for the request's `sharedCallees` that are called.
  std::vector<Summary> summaries;
  /// These maxima are taken over the piece's own functions.
  Maxima maxima = {};
  std::vector<std::string> warnings;
  /// The error is not empty if the task failed.
  std::string error;
  /// If the back end did something that other pieces would have had to see, this says what.
  std::string needsWholeModule;
  /// The optimizer has found a call by name of each of these `indirectTargets`.
  std::vector<std::string> foundCallees;
  /// This is the `Outline` of the request's module, as bytes.
  std::string outline;

  /// The code may be large, and is moved.
  Record toRecord() &&;
  static std::optional<TaskResult> fromRecord(Record record);
};

} // namespace kerf
