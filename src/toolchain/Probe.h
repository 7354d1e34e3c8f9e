// What a toolchain can do is found out by trying it. Its version tells little, since a vendor cuts
// its releases between LLVM's, and takes some changes early.

#pragma once

#include "store/Cache.h"
#include "toolchain/Toolchain.h"

namespace kerf {

/// The oldest LLVM whose text kerf reads. Before it, pointers had types.
constexpr unsigned oldestLlvm = 17;

/// What a program answers to `--version`.
struct Banner {
  /// This is the first line, such as "AMD LLD 22.0.0 (compatible with GNU linkers)".
  std::string line;
  /// These are the files that the program loaded.
  std::vector<std::string> libraries;

  /// Returns the line without what it has in parentheses.
  llvm::StringRef title() const { return llvm::StringRef(line).split(" (").first; }
  /// Returns the digits and dots of the version, or an empty string.
  llvm::StringRef version() const;
  /// Returns 0 if the line has no version.
  unsigned major() const;
};

/// Runs the program that `words` start, unless the cache remembers its answer.
Expected<Banner> askVersion(std::vector<std::string> words, Cache &cache);

/// Checks that the user's lld and clang go together, and finds what they load.
Error identifyToolchain(Toolchain &toolchain, Cache &cache);

/// The trial may have been short of something, so no cache is to remember this obstacle.
constexpr llvm::StringLiteral failedTrial = "the toolchain failed in a trial of stand-ins";

/// Fills in what `toolchain` can do with these options, whose triple must be set. Fails if it
/// cannot compile a piece. The cache remembers the answer.
Error probeToolchain(Toolchain &toolchain, const CodegenOptions &codegen, Cache &cache);

} // namespace kerf
