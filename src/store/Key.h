#pragma once

#include "store/Fingerprint.h"
#include "support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"

#include <chrono>
#include <string>

namespace kerf {

/// Returns a string that identifies this build of kerf and of the LLVM in it.
std::string buildIdentity();

/// A hash of everything that a cached result depends on.
class Key {
public:
  /// `kind` keeps the keys of different sorts of entry apart.
  explicit Key(llvm::StringRef kind) { add(kind); }

  Key &add(llvm::StringRef bytes);
  Key &addList(llvm::ArrayRef<std::string> words);
  /// Adds a file's contents, as `edit` leaves them, but not its name.
  Error addFile(llvm::StringRef path, llvm::function_ref<void(std::string &)> edit = nullptr);
  /// Adds the `fingerprint` of a file or folder that is installed, and so seldom changes.
  Key &addInstalled(llvm::StringRef path);
  /// Adds a program. If it is a script, also adds the programs and variables that it names.
  Key &addProgram(llvm::StringRef path);
  /// Adds a program as `addProgram` does, and its place. The libraries that it loads are known only
  /// once it has run: see `Entry`.
  Key &addTool(llvm::StringRef path);
  /// Adds every environment variable whose name starts with one of `prefixes`.
  Key &addEnvironment(llvm::ArrayRef<llvm::StringRef> prefixes);

  /// Returns the hash in hexadecimal. Installed files are not read until this calls `read`.
  std::string
  digest(llvm::function_ref<std::string(llvm::ArrayRef<std::string>)> read = fingerprint) const;

  /// Returns false if a file or tool has changed since it was added, because a result may then not
  /// match the key.
  bool isCurrent() const;
  /// Returns whether a file that the key lacks, or a link on the way to it, has changed since the
  /// key was begun.
  bool isOlderThan(llvm::StringRef path) const;

private:
  llvm::BLAKE3 hash;
  std::chrono::system_clock::time_point begun = std::chrono::system_clock::now();
  /// Maps the path of each file and tool to its `fileIdentity`.
  llvm::StringMap<std::string> files;
  /// Maps the path of each file to a hash of its contents. The identity is not enough, since two
  /// writes in one tick of the file system's clock leave it the same.
  llvm::StringMap<uint64_t> contents;
  std::vector<std::string> installed;
};

} // namespace kerf
