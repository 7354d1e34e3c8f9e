#pragma once

#include "llvm/ADT/StringRef.h"

namespace kerf {

/// A step whose job has this word can use several threads. It gets the slots that are free when it
/// starts, up to `mostThreadsOfJob`, and their number takes the word's place.
constexpr llvm::StringLiteral threadsWord = "<threads>";
constexpr unsigned mostThreadsOfJob = 8;

} // namespace kerf
