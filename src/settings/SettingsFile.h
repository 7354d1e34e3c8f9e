// Settings come from the user's and the system's files, and never from a project's: a checkout must
// not be able to choose the cache that its build trusts.

#pragma once

#include "support/Error.h"

#include <vector>

namespace kerf {

struct FileSetting {
  enum class Type : uint8_t { Boolean, Integer, String, Other };

  std::string key;
  Type type = Type::Other;
  /// A boolean is "true" or "false".
  std::string text;
  /// This is FILE:LINE.
  std::string place;
};

/// Returns the folder in an XDG variable, which counts only if it is absolute, or else that in the
/// user's home. Returns an empty string if there is neither.
std::string userFolder(llvm::StringRef variableName, llvm::StringRef inHome);
/// Returns the paths where a file may be. An earlier one outranks a later one.
std::vector<std::string> settingsFiles();
/// A file that is not there has no settings. This works before static constructors have run.
Expected<std::vector<FileSetting>> readSettingsFile(const std::string &path);

} // namespace kerf
