#pragma once

#include "target/amdgpu/ElfWriter.h"

namespace kerf {

/// Keeps one of the copies of a local function that are the same in code and relocations. This
/// moves other code, so only relocations may lead from one function to another.
void foldCopies(ElfWriter &object);

} // namespace kerf
