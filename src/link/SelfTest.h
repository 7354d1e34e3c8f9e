// The native engine puts passes of its own among the back end's, and relies on what LLVM's do
// around them. A vendor's LLVM or a new processor may differ in that, so a small module is compiled
// both ways before the engine first serves one.

#pragma once

#include "compile/Services.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// kerf's own tests run the self-test for each of these. The empty name leaves the processor to the
/// functions' attributes.
constexpr llvm::StringLiteral testedProcessors[] = {"",        "gfx900", "gfx906", "gfx908",
                                                    "gfx90a",  "gfx942", "gfx950", "gfx1030",
                                                    "gfx1100", "gfx1200"};

inline bool isTestedProcessor(llvm::StringRef cpu) { return is_contained(testedProcessors, cpu); }

/// Compiles a call, a cycle, an indirect call and LDS with the native engine and with the
/// toolchain's lld, for the processor that is `given`. Returns how the two differ, or
/// nothing. The cache remembers the answer.
std::string runSelfTest(const Toolchain &toolchain, const CodegenOptions &given,
                        Services &services);

} // namespace kerf
