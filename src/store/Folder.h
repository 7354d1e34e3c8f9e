// The files of a cache's folder, which several users may share.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

/// This is the prefix that `llvm::pruneCache` looks for.
constexpr llvm::StringLiteral entryPrefix = "llvmcache-";

struct Usage {
  uint64_t entries = 0, bytes = 0;
};

/// Checks `ulimit -f` beforehand, because a write past that limit raises a signal instead of
/// returning an error.
bool mayWrite(uint64_t size);
/// If the parent folder is setgid and group-writable, lets its Unix group read and write `path`,
/// whatever the umask. Other users have to write to an entry to mark it as used.
void shareWithGroup(const std::string &path);
std::error_code createFolder(const std::string &folder);

std::vector<std::string> listEntries(const std::string &folder);
Usage measure(const std::string &folder);

} // namespace kerf
