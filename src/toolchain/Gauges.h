// LLVM 19 has no resource symbols, and reports figures only for kernels. A gauge is a kernel of the
// scaffolding that does nothing but call a function, so that its metadata has that function's
// figures.

#pragma once

#include "toolchain/CalleeFacts.h"

namespace kerf {

/// The name of each gauge starts with this.
constexpr llvm::StringLiteral gaugePrefix = "kerf.gauge.";

std::string writeGauge(llvm::StringRef name, llvm::StringRef attributes, llvm::StringRef body);
/// This gauge uses a known count of scalar registers, and so shows how many more a kernel is given.
std::string writeCalibration(llvm::StringRef attributes);

/// Takes the gauges out of the object's metadata. Returns each one's figures by its name.
Expected<llvm::StringMap<decltype(CalleeFacts::figures)>> takeGauges(std::string &object,
                                                                     llvm::StringRef processor);

} // namespace kerf
