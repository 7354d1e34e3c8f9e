// Writes the two reports of LLVM's AMDGPU splitter, in its formats.

#pragma once

#include "split/Splitter.h"

namespace kerf {

void writeCallGraphDot(const Index &index, const Split &split, llvm::StringRef title,
                       llvm::raw_ostream &stream);

void writePartitionSummaries(const Index &index, const Split &split, llvm::raw_ostream &stream);

} // namespace kerf
