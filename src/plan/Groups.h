#pragma once

#include "target/Target.h"

namespace kerf {

/// What becomes of a symbol that several groups would like to use.
enum class Sharing : uint8_t {
  /// Nothing live refers to it.
  Dead,
  /// It and all its users are one group.
  Tied,
  /// Its own group defines it, if any does, and the others declare it.
  Declared,
  /// The same, but the others see its value too.
  KnownValue,
  /// Each group that uses it has a copy.
  Copied,
  /// A local constant with one address. All see its value, and `variables` defines it if any of
  /// them still needs that address once optimized.
  OnDemand,
};

/// What is optimized in one go.
struct Group {
  /// What it alone defines. Ascending.
  std::vector<SymbolId> symbols;
  uint64_t functions = 0, instructions = 0;
  /// Has what a program has only once: its assembly, constructors and printf table.
  bool isMain = false;
};

struct Grouping {
  /// By symbol.
  std::vector<Sharing> sharing;
  /// Each has a function.
  std::vector<Group> groups;
  /// All that is tied to no function.
  Group variables;
  /// Not empty if there is one group although many were asked for.
  std::string reasonForOneGroup;
};

/// With `whole`, or if a pass has to see the whole program, there is at most one group.
Grouping formGroups(NativeProgram &program, const Target &target, bool whole);

/// Makes local what no other code object can name, as lld does before it optimizes.
void internalize(NativeProgram &program);

/// What the symbol's definition refers to. May repeat.
inline auto referencesOf(const Symbol &symbol) {
  return llvm::concat<const SymbolId>(symbol.calls, symbol.hintedCalls, symbol.addresses,
                                      symbol.mentions, symbol.neighbours);
}

} // namespace kerf
