#pragma once

#include "support/Error.h"

#include "llvm/BinaryFormat/MsgPackDocument.h"

namespace kerf {

/// The note that describes an AMDGPU object's kernels to the runtime.
class MetadataNote {
public:
  /// Whether a section holds such a note and nothing else.
  static bool isOne(llvm::StringRef section);

  /// Appends its kernels and printf formats. Its other keys replace those of earlier notes.
  /// `section` must outlive this.
  Error add(llvm::StringRef section);

  /// Empty if nothing was added.
  std::string encode();

private:
  llvm::msgpack::Document document;
};

} // namespace kerf
