#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Returns a string that changes whenever the file at `path` is written, replaced, created or
/// removed. It is cheap to get, but means nothing on another machine.
std::string fileIdentity(llvm::StringRef path);

/// Hashes the identities of `paths` together with that of this machine, so that no other machine
/// gets the same result.
std::string localIdentity(llvm::ArrayRef<std::string> paths);

/// Hashes the contents of the files and the names in the folders among `paths`. Every copy of them
/// has the same fingerprint, but computing it reads every file.
std::string fingerprint(llvm::ArrayRef<std::string> paths);
/// Makes the fingerprint of several paths from that of each.
std::string combineFingerprints(llvm::ArrayRef<std::string> paths,
                                llvm::function_ref<std::string(const std::string &)> ofOne);

} // namespace kerf
