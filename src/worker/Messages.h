// What a worker is asked, and what it answers. An answer depends on nothing but the request and the
// options, so the request is also the unit's key, and the answer its cache entry.

#pragma once

#include "support/Record.h"

#include <array>
#include <cstdint>

namespace kerf {

/// The most registers of each kind that any function other than a kernel uses. An indirect call may
/// need as many.
using Maxima = std::array<int64_t, 4>;

/// All that a caller needs to know of a compiled AMDGPU function.
struct Summary {
  std::string function;
  /// Only workers read it: see `Summaries.cpp`.
  std::string contents;
};

enum class Work : uint8_t {
  /// Code for a module that is optimized already, against its callees' summaries.
  Generate,
  /// The result is bitcode.
  Optimize,
  /// Only the back end's passes over the whole module. The result is bitcode.
  Lower,
  /// For a module that has all its callees.
  OptimizeAndGenerate,
};

struct TaskRequest {
  std::string bitcode;
  /// Of the functions in other units that this one calls.
  std::vector<Summary> callees;
  /// Pairs of names: an alias that it calls, then the callee that this stands for.
  std::vector<std::string> aliases;
  /// Its own functions that, in the whole module, are free to save no registers.
  std::vector<std::string> savingNothing;
  /// Given if one of its kernels can reach an indirect call.
  std::optional<Maxima> maxima;
  Work work = Work::Generate;

  Record toRecord() const;
  static std::optional<TaskRequest> fromRecord(Record record);
};

struct TaskResult {
  /// An ELF object, PTX or bitcode.
  std::string code;
  std::vector<Summary> summaries;
  /// Over its own functions.
  Maxima maxima = {};
  std::vector<std::string> warnings;
  /// Not empty if it failed.
  std::string error;
  /// Not empty if the back end did something that other units would have had to see. Says what.
  std::string needsWholeModule;

  Record toRecord() const;
  static std::optional<TaskResult> fromRecord(Record record);
};

} // namespace kerf
