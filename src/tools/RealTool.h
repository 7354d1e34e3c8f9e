// Finds the programs that the drop-ins stand in front of.

#pragma once

#include "support/Error.h"

#include <string>

namespace kerf {

/// This program's file, with links resolved.
std::string ownPath();

/// The folder of drop-in programs that came with it.
Expected<std::string> findToolsFolder();

/// The program that the environment variable `variable` names; else the first of `names` that is
/// beside the program that started this one, in the folder above that, on PATH, or in `lastResort`.
/// Never kerf, nor a program that has led back to kerf.
Expected<std::string> locateRealTool(llvm::ArrayRef<llvm::StringRef> names,
                                     llvm::StringRef variable, llvm::StringRef lastResort = "");
/// The same, for a program that is to be run: a kerf that it starts in turn will pass over it.
Expected<std::string> findRealTool(llvm::ArrayRef<llvm::StringRef> names, llvm::StringRef variable,
                                   llvm::StringRef lastResort = "");

/// Whether a tool that another kerf found has started this one, as a wrapper script does when the
/// drop-ins come first on PATH.
bool isCalledByRealTool();

} // namespace kerf
