#pragma once

#include "support/Scratch.h"

#include <vector>

namespace kerf {

/// The command is to run as it is. That is no fault of kerf's or of the user's.
struct Declined : llvm::ErrorInfo<Declined, llvm::StringError> {
  explicit Declined(const llvm::Twine &reason)
      : ErrorInfo(reason, llvm::inconvertibleErrorCode()) {}

  inline static char ID;
};

/// One of the programs that a compiler's driver would run.
struct Job {
  std::vector<std::string> words;
  /// These earlier jobs write files that this one reads.
  llvm::SmallVector<uint32_t, 2> needs;

  bool has(llvm::StringRef word) const { return llvm::is_contained(words, word); }
  /// Returns the place of the word after the last `flag`, or 0.
  size_t placeOfValue(llvm::StringRef flag) const;
  /// Returns that word, or an empty string.
  llvm::StringRef valueOf(llvm::StringRef flag) const;
  /// Returns what follows `start` in the last word that has it, or an empty string.
  llvm::StringRef suffixOf(llvm::StringRef start) const;
  llvm::StringRef output() const;
  /// The job must have an output.
  void setOutput(llvm::StringRef path);
  /// Returns the file name of the program.
  llvm::StringRef name() const;
  bool isLinker() const;

  bool isClang() const { return words.size() > 1 && words[1] == "-cc1"; }
  /// The job compiles HIP for an AMD GPU.
  bool isForDevice() const;
};

/// Returns `words` with the contents of each response file in its place, as far as they can be
/// read.
std::vector<std::string> withResponseFiles(llvm::ArrayRef<std::string> words);

struct DriverPlan {
  std::vector<Job> jobs;
  /// The driver has printed these besides, such as a warning of an unused argument.
  std::string out, err;
  /// This is where the driver says that it is installed.
  std::string installedFolder;
};

/// Reads what a driver prints for `-###`, and finds what each job needs. The driver's temporary
/// files are all in `folder`.
Expected<DriverPlan> readDriverPlan(llvm::StringRef printed, llvm::StringRef folder);

/// Asks the compiler that `command` starts with for its jobs, whose temporary files will be in
/// `scratch`. With `isOnTerminal` the driver decides on colours as it would on one.
Expected<DriverPlan> askDriver(llvm::ArrayRef<std::string> command, const Scratch &scratch,
                               bool isOnTerminal);
/// Does the same for jobs that will run one after another, and so does not find their needs.
Expected<DriverPlan> listJobs(llvm::ArrayRef<std::string> command, const Scratch &scratch,
                              bool isOnTerminal);

} // namespace kerf
