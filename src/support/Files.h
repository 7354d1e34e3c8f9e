#pragma once

#include "support/Error.h"

namespace kerf {

Expected<std::string> readFile(const llvm::Twine &path);
/// Returns an empty string if the file cannot be read.
std::string contentsOf(const llvm::Twine &path);
/// Returns the lines of `contentsOf` that are not empty.
std::vector<std::string> linesOf(const llvm::Twine &path);
/// Writes a whole file or none.
Error writeFile(const llvm::Twine &path, llvm::StringRef contents);
/// Returns the sorted paths in `folder`, or none if it cannot be read.
std::vector<std::string> listFolder(const llvm::Twine &folder);
/// Resolves the links in `path`. Returns an empty string if there is no such file.
std::string realPath(const llvm::Twine &path);

} // namespace kerf
