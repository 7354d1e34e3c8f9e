#pragma once

#include "compile/Options.h"
#include "store/History.h"

namespace kerf {

/// What a key has besides the code: kerf itself, the flags and the tools.
struct Circumstances {
  /// `options` and `tools` are what the key has of each, and the toolchain's files count too. The
  /// lists only put a change into words.
  Circumstances(History &history, const Toolchain &toolchain, llvm::StringRef options,
                llvm::StringRef tools, Record ownFlags);
  /// Reads the first fields of some notes. Those of another build of kerf may have any form.
  explicit Circumstances(Record record);

  /// Adds a program that is no part of the toolchain.
  void addProgram(History &history, const std::string &path);
  /// Returns the fields, and then `more`.
  Record toRecord(llvm::ArrayRef<std::string> more = {}) const;

  /// Says what has changed since `before`, or nothing. A back end is blamed only on
  /// `flagsForBackEnd`.
  std::string changesSince(const Circumstances &before, bool isForBackEnd) const;
  /// Names a variable that may be in a key and has changed, or returns nothing.
  std::string variablesSince(const Circumstances &before) const;

  std::string build, options, tools;
  /// The first are the user's, and the others are what the driver has made of them.
  Record userFlags, ownFlags;
  /// Each of these has pairs of a name and a hash. The programs are clang and lld.
  Record programs, otherFiles, variables;
  /// These are the fields that followed in the record.
  Record rest;
};

/// Leaves out the flags for the preprocessor, for warnings and for libraries.
Record flagsForBackEnd(Record flags);
/// Spells the options as flags, for when the user's own flags do not show the change.
Record flagsOf(const CompileOptions &options);

/// Returns the reason of a step that has nothing to compare with, or nothing if it has.
std::string reasonWithoutNotes(const History::Earlier &earlier);
/// Adds to `reason` which build it compares with, unless that had the same output.
std::string withComparison(std::string reason, const History::Earlier &earlier);

constexpr llvm::StringLiteral otherBuild = "another build of kerf or LLVM compiled it last";

} // namespace kerf
