#pragma once

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace kerf {

/// What clang's optimizer or back end said of a function. It is one of a result's warnings.
struct BackEndMessage {
  /// The function's name is empty if clang did not tell it.
  std::string function;
  /// This is a level, a location and the words that a compile of the source would have printed,
  /// such as "remark: a.hip:3:0: SGPRs: 8 [-Rpass-analysis=kernel-resource-usage]".
  std::string line;

  bool isRemark() const;
  bool isAboutLoop() const;
  bool isAboutFrame() const { return option() == "-Wframe-larger-than"; }
  llvm::StringRef location() const;
  llvm::StringRef words() const;
  /// Returns the flag for this kind of message, such as `-Wpass-failed`, or an empty string.
  llvm::StringRef option() const;

  std::string toWarning() const { return "'" + function + "' " + line; }
  static BackEndMessage fromWarning(llvm::StringRef warning);
};

/// Reads what clang has `printed` of a module whose source it did not have. `record` is its record
/// of optimizations.
std::vector<BackEndMessage> readBackEndMessages(llvm::StringRef printed, llvm::StringRef record);

} // namespace kerf
