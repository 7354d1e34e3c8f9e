#pragma once

#include "support/Error.h"
#include "support/Masks.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"

namespace kerf {

/// Merges the notes that describe AMDGPU objects' kernels to the runtime.
class MetadataNote {
public:
  /// Returns whether a section holds one such note and nothing else.
  static bool isOne(llvm::StringRef section);

  /// Appends the kernels and printf formats of the note in `section`. Its other keys replace those
  /// of earlier notes. `section` must outlive this object.
  Error add(llvm::StringRef section);

  /// Removes the kernels whose names start with `prefix`, and returns them.
  std::vector<llvm::msgpack::MapDocNode> takeKernels(llvm::StringRef prefix);

  /// Restores what `masks` has hidden in the kernels' names.
  void restoreNames(const Masks &masks);

  /// Returns the merged note, or an empty string if no note was added.
  std::string encode();

private:
  llvm::msgpack::Document document;
};

} // namespace kerf
