#pragma once

#include "support/Error.h"
#include "support/Journal.h"

#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/raw_ostream.h"

#include <mutex>
#include <string>
#include <vector>

namespace kerf {

struct WriteError : llvm::ErrorInfo<WriteError> {
  WriteError(llvm::StringRef path, std::error_code code) : path(path), code(code) {}

  void log(llvm::raw_ostream &stream) const override {
    stream << path << ": cannot write: " << code.message();
  }
  std::error_code convertToErrorCode() const override { return code; }

  inline static char ID;
  std::string path;
  std::error_code code;
};

/// Files that appear together or not at all. Each is written to a hidden folder beside its final
/// place, and renamed by `commit`. Whatever is not committed is removed.
class OutputFiles {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  /// What becomes of a file or a symbolic link that is at the path already.
  enum class Existing : uint8_t {
    /// A new file takes the place of the one that the path leads to.
    ReplaceTarget,
    /// A new file takes the place of a symbolic link too, as a linker's output does.
    ReplaceLink,
    /// The file is opened and written at once, so all of its names see the new contents.
    Overwrite,
  };

  OutputFiles() = default;
  OutputFiles(const OutputFiles &) = delete;
  OutputFiles &operator=(const OutputFiles &) = delete;
  ~OutputFiles() { discard(); }

  /// From now on, `to` hears of each file before it is made.
  void reportTo(const Journal &to) { journal = to; }

  /// For output that is found only through a file that is written last. Files that do not exist yet
  /// are then created in place, which halves the file system's work.
  void writeNewFilesInPlace() { inPlace = true; }

  /// Creates `folder` and its parents where missing, and checks that it can be written.
  Error createFolder(llvm::StringRef folder);

  /// Safe to call from several threads. "-" is standard output; it, devices and pipes cannot be
  /// renamed over, and are written at once.
  Error write(llvm::StringRef path, Writer writer, Existing existing = Existing::ReplaceTarget);

  Error write(llvm::StringRef path, llvm::StringRef contents,
              Existing existing = Existing::ReplaceTarget) {
    return write(path, [&](llvm::raw_ostream &stream) { stream << contents; }, existing);
  }

  /// Removes `stale`, then moves the files into place in the order they were written.
  Error commit(llvm::ArrayRef<std::string> stale = {});

  /// Removes what was not committed.
  void discard();

private:
  struct Pending {
    std::string staged, path;
  };

  llvm::ErrorOr<std::string> stagingFolder(llvm::StringRef folder);
  Expected<std::string> stage(llvm::StringRef path, Existing existing);
  Error moveIntoPlace(llvm::ArrayRef<std::string> stale);
  Expected<int> open(llvm::StringRef path, Existing existing);

  Journal journal;
  bool inPlace = false;
  std::mutex mutex;
  llvm::StringMap<std::string> stagingFolders;
  std::vector<Pending> pending;
  std::vector<std::string> createdFiles;
  /// Innermost first.
  std::vector<std::string> createdFolders;
};

} // namespace kerf
