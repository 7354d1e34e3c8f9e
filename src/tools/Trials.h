// `kerf doctor` tries things as a build would. Each trial prints a line, and after a failure what
// to do about it. Each returns whether all went well.

#pragma once

#include "settings/Settings.h"

#include "llvm/ADT/ArrayRef.h"

namespace kerf {

bool tryCache(const Settings &settings);
bool tryServer(const Settings &settings);
/// `command` is a compiler with its flags. The trials have a cache of their own.
bool tryCompiler(llvm::ArrayRef<std::string> command, const Settings &settings);

/// Prints the outcome of a trial. It has failed unless `problem` is empty.
bool tellTrial(llvm::StringRef what, llvm::StringRef problem, const llvm::Twine &advice = "");

} // namespace kerf
