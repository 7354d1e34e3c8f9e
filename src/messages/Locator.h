#pragma once

#include "messages/SourceMap.h"
#include "support/Error.h"
#include "toolchain/BackEndMessage.h"

#include "llvm/ADT/StringMap.h"

namespace kerf {

/// Finds where clang would have pointed with each of the back end's messages.
class Locator {
public:
  /// `module` is the front end's. It and `map` must outlive the locator.
  Locator(const SourceMap &map, llvm::StringRef module) : map(map), module(module) {}

  std::optional<Place> locate(const BackEndMessage &message);
  /// Learns the line of each function from a module that has line tables.
  Error readLines(llvm::StringRef text);

private:
  std::optional<std::string> findFile(llvm::StringRef name) const;
  std::optional<Place> locate(llvm::StringRef location, llvm::StringRef function) const;

  const SourceMap &map;
  llvm::StringRef module;
  llvm::StringMap<std::pair<std::string, unsigned>> definitions;
  llvm::StringMap<std::optional<Place>> known;
};

} // namespace kerf
