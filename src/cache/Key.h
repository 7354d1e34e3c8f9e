#pragma once

#include "cache/Fingerprint.h"
#include "support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"

#include <string>

namespace kerf {

/// Names this build of kerf and of the LLVM in it.
std::string buildIdentity();

/// A hash of everything that a cached result depends on.
class Key {
public:
  /// `kind` keeps the keys of different sorts of entry apart.
  explicit Key(llvm::StringRef kind) { add(kind); }

  Key &add(llvm::StringRef bytes);
  Key &addList(llvm::ArrayRef<std::string> words);
  /// A file's contents, not its name.
  Error addFile(llvm::StringRef path);
  /// As `fingerprint` sees it: for a file or folder that is installed, and seldom changes.
  Key &addInstalled(llvm::StringRef path);
  /// A program; and if it is a script, the programs and variables that it names.
  Key &addProgram(llvm::StringRef path);
  /// The same, and what decides which libraries the loader will find for it. The libraries
  /// themselves are known only once it has run: see `ToolResult`.
  Key &addTool(llvm::StringRef path);
  /// Every variable whose name starts with one of `prefixes`.
  Key &addEnvironment(llvm::ArrayRef<llvm::StringRef> prefixes);

  /// In hexadecimal. Installed files are read only now, by `read`.
  std::string
  digest(llvm::function_ref<std::string(llvm::ArrayRef<std::string>)> read = fingerprint) const;

  /// False if a file or tool has changed since it was added, so that a result may not match it.
  bool isCurrent() const;

private:
  llvm::BLAKE3 hash;
  /// The identity of each file and tool, by path.
  llvm::StringMap<std::string> files;
  /// A hash of each file's contents, by path. Two writes in one tick of the file system's clock
  /// leave the same identity.
  llvm::StringMap<uint64_t> contents;
  std::vector<std::string> installed;
};

} // namespace kerf
