#pragma once

#include "target/Target.h"

namespace kerf {

/// What is compiled in one go: a function, a cycle of them, or the variables.
struct Unit {
  /// What it defines. Functions are in the order that the back end would come upon them.
  std::vector<SymbolId> symbols;
  /// The units whose summaries it needs. All have lower numbers.
  std::vector<uint32_t> needs;
  uint64_t functions = 0, instructions = 0;
  /// Orders the units as the back end would have emitted their code.
  uint32_t placeInObject = 0;
  /// Has the variables, the module's assembly and its lists.
  bool hasData = false;
  /// Has a function that an indirect call's cost counts.
  bool hasCallable = false;
  /// Has a kernel that can reach an indirect call, and so waits for all other such units.
  bool needsMaxima = false;
};

/// Callees come before their callers. With `whole`, there is only one unit.
std::vector<Unit> formUnits(NativeProgram &program, const Target &target, bool whole);

/// Whether each unit that uses the symbol has its own, and none defines it for the others.
bool isRepeatedInUnits(const Symbol &symbol, const Target &target);

} // namespace kerf
