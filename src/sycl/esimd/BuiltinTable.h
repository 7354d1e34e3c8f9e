#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf::sycl::esimd {

enum class Effect : uint8_t { Pure, Read, Write, Convergent, Any };

/// How calls to `__esimd_NAME` become calls to `llvm.genx.INTRINSIC`. Every field is a list of
/// words.
struct BuiltinRow {
  llvm::StringLiteral names;

  /// "=" is the builtin's name with '.' for '_'. "=-n" is that without its last number.
  /// "+k" appends 'f' for a floating result and 'i' for another. "+op" appends the atomic operation
  /// that template argument 0 names.
  llvm::StringLiteral intrinsic;

  /// aN    argument N           aN..  it and all after it      pN    argument N, as a predicate
  /// tN    template argument N  tN:W  the same, in W bits      V:W   the constant V, in W bits
  /// U     undef, of the result's type
  llvm::StringLiteral operands;

  /// The types that the intrinsic's name ends in: R for its result, and N for its operand N.
  llvm::StringLiteral overloads;

  Effect effect;
};

/// Null if there is no such row.
const BuiltinRow *findBuiltinRow(llvm::StringRef name);

} // namespace kerf::sycl::esimd
