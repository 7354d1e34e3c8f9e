// A symbol is as hidden as the input that hides it most. lld knows that, but its IR does not.

#pragma once

#include "target/BackEnd.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// Adds what `bitcode` hides.
void narrowVisibilities(llvm::StringRef bitcode, Visibilities &visibilities);

/// Fails with `NotServed` if bitcode hides a symbol of `object`. The optimizer may drop that
/// declaration, and then nothing would tell the second link.
Error checkVisibilities(llvm::MemoryBufferRef object, const Visibilities &visibilities);

} // namespace kerf
