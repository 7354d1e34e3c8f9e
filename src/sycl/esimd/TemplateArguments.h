#pragma once

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kerf::sycl::esimd {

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
