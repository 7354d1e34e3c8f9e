#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/BLAKE3.h"

#include <string>

namespace kerf {

/// Changes whenever the file at `path` is written, replaced, created or removed.
std::string fileIdentity(llvm::StringRef path);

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
  /// A program; if it is a script, the programs and variables that it names; and what decides which
  /// libraries the loader will find for it. The libraries themselves are known only once it has
  /// run: see `ToolResult`.
  Key &addTool(llvm::StringRef path);
  /// Every variable whose name starts with one of `prefixes`.
  Key &addEnvironment(llvm::ArrayRef<llvm::StringRef> prefixes);

  /// In hexadecimal.
  std::string digest() const;

  /// Whether `path` was given to `addFile`.
  bool covers(llvm::StringRef path) const;
  /// False if a file or tool has changed since it was added, so that a result may not match it.
  bool isCurrent() const;

private:
  void addProgram(llvm::StringRef path);

  llvm::BLAKE3 hash;
  /// The identity of each file and tool, by path.
  llvm::StringMap<std::string> files;
};

} // namespace kerf
