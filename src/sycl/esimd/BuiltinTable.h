#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kerf::sycl::esimd {

enum class Effect : uint8_t { Pure, Read, Write, Convergent, Any };

/// A row says how calls to `__esimd_NAME` become calls to `llvm.genx.INTRINSIC`. Its names,
/// operands and overloads are lists of words.
struct BuiltinRow {
  llvm::StringLiteral names;

  /// "=" is the builtin's name with '.' for '_'. "=-n" is that without its last number.
  /// "+k" appends 'f' for a floating result and 'i' for another. "+op" appends the atomic operation
  /// that template argument 0 names.
  llvm::StringLiteral intrinsic;

  /// Each word makes operands of the intrinsic:
  ///   aN    argument N           aN..  it and all after it      pN    argument N, as a predicate
  ///   tN    template argument N  tN:W  the same, in W bits      V:W   the constant V, in W bits
  ///   U     undef, of the result's type
  llvm::StringLiteral operands;

  /// The intrinsic's name ends in these types: R is that of its result, and N that of its operand
  /// N.
  llvm::StringLiteral overloads;

  Effect effect;
};

/// Returns the row for the builtin `name`, or null if there is none.
const BuiltinRow *findBuiltinRow(llvm::StringRef name);

struct TemplateArgument {
  /// An argument that is a type has no value.
  std::optional<int64_t> value;
  /// The argument becomes an operand of this width, unless the table says otherwise.
  unsigned bits = 32;
};

/// Returns the template arguments in a mangled function name. There are none if the function is not
/// a template, or if the name cannot be demangled.
llvm::SmallVector<TemplateArgument, 8> parseTemplateArguments(llvm::StringRef mangled);

} // namespace kerf::sycl::esimd
