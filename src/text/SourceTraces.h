// What a front end's module shows of the bytes of its source, beyond their meaning.

#pragma once

#include "support/Error.h"

namespace kerf {

/// Removes each `!srcloc`, which counts the bytes of all that the front end has read. Only that
/// front end could turn one into a place.
void dropSourceOffsets(std::string &text);

/// A forked front end has taken the checksum of its source twice: of the `stale` text that it
/// started with, and of the `padded` one. This makes the module what it would be if both had been
/// `real`. It fails if that cannot be told.
Error mendChecksum(std::string &text, llvm::StringRef stale, llvm::StringRef padded,
                   llvm::StringRef real);

} // namespace kerf
