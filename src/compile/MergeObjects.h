#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/GlobalValue.h"

namespace kerf {

struct ObjectToMerge {
  llvm::StringRef bytes;
  /// The names that its symbols have in the program, where they differ.
  const llvm::StringMap<std::string> *programNames;
  bool hasFunctions;
};

struct MergeOptions {
  /// Global symbols that become local, with their new names.
  const llvm::StringMap<std::string> &locals;
  const llvm::StringMap<llvm::GlobalValue::VisibilityTypes> &visibilities;
};

/// Whether the objects with functions are for the same processor, in the same modes.
bool haveOneTarget(llvm::ArrayRef<ObjectToMerge> objects);

/// Joins relocatable AMDGPU objects into one, with one metadata note and one run of padding.
Expected<std::string> mergeObjects(llvm::ArrayRef<ObjectToMerge> objects,
                                   const MergeOptions &options);

} // namespace kerf
