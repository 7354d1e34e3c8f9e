#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace kerf {

/// Where a message points.
struct Place {
  /// This is where the place's line starts in the preprocessor's output.
  size_t offset = 0;
  /// The file is spelled as in a line marker, with its quotes.
  llvm::StringRef file;
  unsigned line = 0, column = 0;

  auto operator<=>(const Place &other) const {
    return std::tie(offset, line, column) <=> std::tie(other.offset, other.line, other.column);
  }
};

/// What clang knows of a place in the source when it reports on it, as read from the preprocessor's
/// output.
class SourceMap {
public:
  /// `preprocessed` must outlive the map.
  explicit SourceMap(llvm::StringRef preprocessed);

  /// `path` may be any way to name the file.
  std::optional<Place> findLine(llvm::StringRef path, unsigned number, unsigned column) const;
  /// Returns the place of a function's name, if only one definition can have that name.
  std::optional<Place> findDefinition(llvm::StringRef function) const;
  /// Returns the place of the name of a function whose definition is known to be on this line.
  std::optional<Place> findDefinition(llvm::StringRef function, llvm::StringRef path,
                                      unsigned line) const;

  /// These are the lines that have a `#pragma clang diagnostic`, or GCC's spelling of it.
  std::vector<llvm::StringRef> pragmas;
  size_t offsetOf(llvm::StringRef line) const { return line.begin() - text.begin(); }

private:
  std::optional<Place> findName(llvm::StringRef function, Place place) const;

  llvm::StringRef text;
  /// These are the lines that are not blank.
  std::vector<Place> lines;
};

} // namespace kerf
