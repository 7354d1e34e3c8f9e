#pragma once

#include "split/Splitter.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// Raised only by a change that a reader of the earlier format would misread.
constexpr int reportFormatVersion = 1;

/// One HTML file, which loads nothing else.
void writePage(llvm::json::Object report, llvm::raw_ostream &stream);

/// The references between the definitions, each in a box for its home part.
void writeDot(const Index &index, const Split &split, llvm::raw_ostream &stream);

} // namespace kerf
