// A build has one launcher for its host files and its GPU files, as in `kerf ccache clang++`. A
// command that kerf passes on keeps that cache. One that kerf serves needs none, and leaves it out,
// unless ccache has been told to do more than cache: then ccache runs, and starts kerf.

#pragma once

#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <optional>
#include <string>

namespace kerf {

/// Returns the index of the compiler in `command`, which is after any ccache and sccache. This runs
/// before static constructors do.
size_t findCompiler(llvm::ArrayRef<const char *> command);

/// Returns the path of the ccache that `words` start, or nothing. The last of them is the compiler,
/// and a distribution's ccache also stands under the compilers' names. This too runs that early.
std::string findCcache(llvm::ArrayRef<const char *> words);

/// Returns nothing if only the last of `words`, the compiler, needs to run. Otherwise it returns
/// the `prefix_command` of their ccache, which may be empty. An error says why kerf cannot follow
/// that.
Expected<std::optional<std::string>> askCcache(llvm::ArrayRef<const char *> words);

/// Has a ccache that this process starts run `prefix`, and then kerf, before the compiler.
void putKerfUnderCcache(llvm::StringRef prefix);

} // namespace kerf
