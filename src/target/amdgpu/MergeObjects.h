#pragma once

#include "target/BackEnd.h"

namespace kerf {

/// Joins relocatable AMDGPU objects into one, with one metadata note and one run of padding.
Expected<std::string> mergeObjects(llvm::ArrayRef<PieceObject> objects, const JoinOptions &options);

} // namespace kerf
