// The host's front end reads the integration header first, and that has each kernel's line and
// column. So a paused one would be lost whenever a line is added. But only templates ask for those
// numbers, and templates are instantiated after the footer, which can give them as well:
//
//   header   extern const unsigned __kerf_place_0;  ...  getLineNumber() { return __kerf_place_0; }
//   footer   inline constexpr unsigned __kerf_place_0 = 9;
//
// Where a number is needed sooner, the compiler reports an error that names its constant.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf::sycl {

constexpr llvm::StringLiteral placeStart = "__kerf_place_";

/// Moves the kernels' lines and columns from the header to the footer. The lines of both stay where
/// they are. Returns false, and changes nothing, if the header has none.
bool movePlacesToFooter(std::string &header, std::string &footer);

} // namespace kerf::sycl
