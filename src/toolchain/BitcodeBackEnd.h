#pragma once

#include "target/BackEnd.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// Returns the back end of a device job that ends in bitcode. It joins the optimized pieces into
/// the text of one module.
std::unique_ptr<BackEnd> createBitcodeBackEnd(const Toolchain &toolchain);

/// Turns that text into the bitcode that the job would have made of the file `source`.
Expected<std::string> finishBitcode(const Toolchain &toolchain, llvm::StringRef text,
                                    llvm::StringRef source);

} // namespace kerf
