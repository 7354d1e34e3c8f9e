// Finds the programs that the drop-ins stand in front of.

#pragma once

#include "settings/Settings.h"
#include "support/Error.h"

#include "llvm/ADT/ArrayRef.h"

#include <string>

namespace kerf {

/// This program's file, with links resolved.
std::string ownPath();

/// The folder of drop-in programs that was installed with this program.
Expected<std::string> findToolsFolder();

/// Returns the program that the user has named as `tool`. If there is none, it looks
/// for `names` on COMPILER_PATH, beside the compiler that started this process, in the folder above
/// that, on PATH, and in `lastResort`. The folders in `compilers`, with colons between, stand for
/// those of the compiler. The result is never kerf, nor a program that has led back to
/// kerf.
Expected<std::string> locateRealTool(llvm::ArrayRef<llvm::StringRef> names, const NamedTool &tool,
                                     llvm::StringRef lastResort = "",
                                     llvm::StringRef compilers = "");
/// Like `locateRealTool`, for a program that is to be run. It records the program in the
/// environment, so that a kerf which the program starts will pass over it. No other thread may be
/// using the environment meanwhile.
Expected<std::string> findRealTool(llvm::ArrayRef<llvm::StringRef> names, const NamedTool &tool,
                                   llvm::StringRef lastResort = "");

/// Whether `path` is this program, or leads to another copy of kerf.
bool isKerf(llvm::StringRef path);

/// Whether a compiler's driver, or one of its tools, has started this process.
bool isCalledByCompiler();

/// Whether a tool that another kerf found has started this one, as a wrapper script does when the
/// drop-ins come first on PATH.
bool isCalledByRealTool();

} // namespace kerf
