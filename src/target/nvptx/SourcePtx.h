// What a CUDA source's module needs, for its buckets' PTX to become that of the whole.

#pragma once

#include "support/Masks.h"
#include "target/BackEnd.h"

namespace kerf {

/// Returns why the PTX of a module's pieces could not be joined, or nothing.
llvm::StringRef findObstacleToJoiningPtx(const Index &index, llvm::StringRef module);

/// Edits a front end's module, so that its constants neither tie kernels together nor change the
/// keys of buckets that an edit has spared. Returns what restores their names in the PTX.
Expected<Masks> loosenConstants(std::string &module);

/// Joins the PTX of the buckets of such a module.
std::unique_ptr<BackEnd> createSourcePtxBackEnd();

} // namespace kerf
