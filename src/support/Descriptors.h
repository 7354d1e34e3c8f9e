// Paths such as /dev/stdin, whose meaning depends on the process that opens them.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>

namespace kerf {

/// The descriptor that `path` stands for, however many symbolic links lead there.
std::optional<unsigned> descriptorNamedBy(llvm::StringRef path);

/// Whether kerf can read `path`, and a program that `runProgram` starts then reads the same bytes.
/// A pipe can be read only once, and that program has standard streams of its own.
bool canBeReadTwice(llvm::StringRef path);

/// Whether `path` is a file, a pipe or a device: anything that has contents.
bool hasContents(llvm::StringRef path);

/// Keeps any file that is opened later from becoming a standard stream that the caller has closed.
/// Such a stream still cannot be read or written, and is closed for any program that this one runs.
void reserveStandardStreams();

} // namespace kerf
