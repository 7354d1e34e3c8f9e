#pragma once

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/Path.h"

namespace kerf {

inline std::string pathIn(llvm::StringRef folder, const llvm::Twine &name) {
  llvm::SmallString<128> path(folder);
  llvm::sys::path::append(path, name);
  return path.str().str();
}

} // namespace kerf
