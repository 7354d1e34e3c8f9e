// A symbol gets the narrowest visibility that any input gives it (lld's Symbol::mergeProperties).
// lld applies that rule to its symbol table, but not to the IR that it hands to kerf.

#pragma once

#include "target/BackEnd.h"

#include "llvm/Support/MemoryBufferRef.h"

namespace kerf {

/// Records in `visibilities` each symbol that `bitcode`, of any LLVM, makes protected or hidden.
Error narrowVisibilities(llvm::MemoryBufferRef bitcode, Visibilities &visibilities);

/// Fails with `Declined` if bitcode hides a symbol that `object` defines. The optimizer may drop
/// the bitcode's declaration, and then the second run of lld would not know to hide the symbol.
Error checkVisibilities(llvm::MemoryBufferRef object, const Visibilities &visibilities);

} // namespace kerf
