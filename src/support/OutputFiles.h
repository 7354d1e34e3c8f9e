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

/// Writes files that appear together or not at all. Each is written to a hidden folder beside its
/// final place, and renamed by `commit`. Whatever is not committed is removed.
class OutputFiles {
public:
  using Writer = llvm::function_ref<void(llvm::raw_ostream &)>;

  /// Says what becomes of a file or a symbolic link that is already at the path.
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

  /// From now on, each file is reported to the journal `to` before it is made.
  void reportTo(const Journal &to) { journal = to; }

  /// Creates files that do not exist yet directly in their final place, which halves the file
  /// system's work. Use this only if readers find the files through another that is written last.
  void writeNewFilesInPlace() { inPlace = true; }

  /// Creates `folder` and its parents where missing, and checks that it can be written.
  Error createFolder(llvm::StringRef folder);

  /// Writes one file, and may be called from several threads. "-" is standard output. That, devices
  /// and pipes cannot be replaced by a rename, so they are written at once.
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
  /// The innermost folder comes first, so that they can be removed in order.
  std::vector<std::string> createdFolders;
};

} // namespace kerf
