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

inline std::string absolutePath(llvm::StringRef given) {
  llvm::SmallString<128> path(given);
  std::ignore = llvm::sys::fs::make_absolute(path);
  return path.str().str();
}

} // namespace kerf
