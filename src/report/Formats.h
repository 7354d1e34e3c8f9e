#pragma once

#include "split/Splitter.h"

#include "llvm/Support/JSON.h"

namespace kerf {

/// The version is raised only by a change that a reader of the earlier format would misread.
constexpr int reportFormatVersion = 1;

/// Writes the report as one HTML file, which loads nothing else.
void writePage(llvm::json::Object report, llvm::raw_ostream &stream);

/// Writes a graph of the definitions and their references, with a box for each home part.
void writeDot(const Index &index, const Split &split, llvm::raw_ostream &stream);

} // namespace kerf
