#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// What clang knows of a place in the source when it reports on it, as read from the preprocessor's
/// output.
class SourceMap {
public:
  /// A file may be included several times, and each time is one of these.
  struct Inclusion {
    std::string file;
    /// These say where it was included, unless it is the main file.
    std::optional<size_t> parent;
    unsigned lineInParent = 0;
  };

  struct Line {
    llvm::StringRef text;
    size_t inclusion;
    unsigned number;
    /// A pragma has said here to ignore the optimizer's warnings, or has made them errors.
    bool ignoresWarnings, failsOnWarnings;
  };

  /// `preprocessed` must outlive the map.
  explicit SourceMap(llvm::StringRef preprocessed);

  /// Each of these returns null unless exactly one line fits. `file` may be the end of a path.
  const Line *findLine(llvm::StringRef file, unsigned number) const;
  const Line *findDefinition(llvm::StringRef function) const;

  std::vector<Inclusion> inclusions;

private:
  llvm::StringRef text;
  std::vector<Line> lines;
};

/// Returns the place of each `name` in `text` that is a whole word, and is followed by `(`.
std::vector<size_t> findCalls(llvm::StringRef text, llvm::StringRef name);

} // namespace kerf
