#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Function.h"

namespace kerf {

/// For the functions that llc would give a section each. They are laid out as lld lays those out,
/// so that the code object is the one that llc and lld make, gaps included.
constexpr llvm::StringLiteral comdatCodeSection = ".text.comdat";

/// The link has chosen among comdats already, and one that two objects had would lose a half.
inline void leaveComdat(llvm::GlobalObject &object, bool willBeMerged) {
  if (willBeMerged && llvm::isa<llvm::Function>(object) && object.hasComdat() &&
      !object.hasSection())
    object.setSection(comdatCodeSection);
  object.setComdat(nullptr);
}

struct ObjectToMerge {
  llvm::StringRef bytes;
  /// The names that its symbols have in the program, where they differ.
  const llvm::StringMap<std::string> *programNames;
  bool hasFunctions;
  /// Sorts the objects.
  uint32_t place;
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
