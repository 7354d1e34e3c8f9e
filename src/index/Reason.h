#pragma once

#include "llvm/ADT/StringRef.h"

#include <cstdint>

namespace kerf {

/// Why two symbols must stay in one piece. `Reason.cpp` has the words for each reason, and how
/// strongly it binds each kind of piece.
enum class Reason : uint8_t {
  // `findConstraints` and the targets give these.
  BlockAddress,
  AddressDifference,
  FrameRecovery,
  InlineAssembly,
  LocalKernel,
  AliasedVariable,
  CalleeInTable,
  UsesModuleAssembly,
  NamedByModuleAssembly,
  Alias,
  WeakAlias,
  Associated,
  Comdat,
  Section,
  ConstructorOrder,
  ConstructorKey,
  Annotation,
  UnnamedExport,
  PrintfFormats,
  PrintfTable,
  RemovableFunction,
  LoweredTogether,
  // A policy adds these for its own pieces.
  PreservedLocal,
  WholeModule,
  Variables,
  OnlyUser,
  CallCycle,
  IndirectCall,
  SharedCallee,
  SharedSymbol,
  Bucket,
};

/// A policy decides which symbols go into one kind of piece.
enum class Policy : uint8_t { Parts, Units, Groups };

enum class Strength : uint8_t {
  None,
  /// The symbols are defined in one piece. Other pieces may still have copies of them.
  Tie,
  /// The symbols are defined in one piece, and no other has a copy.
  Pin,
};

/// Returns a clause that can follow "because", such as "they share a comdat".
llvm::StringRef describe(Reason reason);
Strength strengthOf(Reason reason, Policy policy);

} // namespace kerf
