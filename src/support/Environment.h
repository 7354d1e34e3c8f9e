// The one reader of this process's variables. kerf's own are in `Settings`. These functions are for
// the variables of other programs, and work before static constructors have run.

#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/ADT/Twine.h"

#include <string>
#include <vector>

namespace kerf {

/// If the variable is not set, the result is empty and has null as its data.
llvm::StringRef variable(const llvm::Twine &name);
/// Returns NAME=VALUE for each variable that starts with one of `prefixes`.
std::vector<std::string> variablesStartingWith(llvm::ArrayRef<llvm::StringRef> prefixes);
inline std::vector<std::string> allVariables() { return variablesStartingWith({""}); }
/// Returns the value of a variable such as PATH, with `folder` before its own.
std::string withFirstFolder(llvm::StringRef name, llvm::StringRef folder);
/// No other thread may be using the environment meanwhile.
void setVariable(const llvm::Twine &name, const llvm::Twine &value);

} // namespace kerf
