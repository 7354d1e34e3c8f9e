#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace kerf {

inline std::string pathIn(llvm::StringRef folder, const llvm::Twine &name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

/// The result means the same to a program that runs in another folder.
inline std::string absolutePath(llvm::StringRef given) {
  llvm::SmallString<128> path(given);
  std::ignore = llvm::sys::fs::make_absolute(path);
  // LLVM goes by PWD, which Bazel sets to this.
  constexpr llvm::StringLiteral ownFolder = "/proc/self/cwd";
  if (llvm::SmallString<128> real;
      path.starts_with(ownFolder) && !llvm::sys::fs::real_path(ownFolder, real))
    return (real + path.substr(ownFolder.size())).str();
  return path.str().str();
}

} // namespace kerf
