#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Changes whenever the file at `path` is written, replaced, created or removed. It is cheap, but
/// means nothing on another machine.
std::string fileIdentity(llvm::StringRef path);

/// The identities of `paths`, in a form that no other machine has.
std::string localIdentity(llvm::ArrayRef<std::string> paths);

/// A hash of what the files hold, and of the names in the folders. It is the same for every copy,
/// but reads them all.
std::string fingerprint(llvm::ArrayRef<std::string> paths);

} // namespace kerf
