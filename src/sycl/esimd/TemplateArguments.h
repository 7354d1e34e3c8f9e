#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kerf::sycl::esimd {

struct TemplateArgument {
  /// None for a type.
  std::optional<int64_t> value;
  /// Of the operand that it becomes, unless the table says otherwise.
  unsigned bits = 32;
};

/// Of a mangled function name. None if it is no template, or cannot be demangled.
llvm::SmallVector<TemplateArgument, 8> parseTemplateArguments(llvm::StringRef mangled);

} // namespace kerf::sycl::esimd
