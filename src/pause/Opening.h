// Sources seldom start alike, but their headers do:
//
//   norm.cu   #include "norm.cuh"      norm.cuh   #include "common.cuh"
//   rope.cu   #include "rope.cuh"      rope.cuh   #pragma once / #include "common.cuh"
//
// A source's opening is the includes that it meets before anything else. A header that it only
// passes through on the way to them is a wrapper.

#pragma once

#include "driver/FlagTable.h"
#include "pause/Directives.h"
#include "support/Record.h"

#include <memory>

namespace kerf {

/// The folders in which a job looks for headers, in its order.
struct SearchPath {
  explicit SearchPath(llvm::ArrayRef<Flag> flags);

  std::vector<std::string> quoted, user, system;
};

/// A position among the includes of a source's opening.
class Opening {
public:
  struct File {
    /// The path is spelled as clang spells it.
    std::string path;
    std::shared_ptr<const std::string> text;
    FileStart start;
    /// So many of its includes have been taken or entered.
    size_t taken = 0;
    /// So many includes were taken before this file was entered.
    size_t includesBefore = 0;
  };

  struct Taken {
    /// A file in the source's folder gets the same header by this name, with quotes or brackets.
    std::string name;
    std::string path, guard;
    /// This is the place of the including file among `files`, and the line there.
    size_t file = 0;
    unsigned line = 0;
  };

  Opening(std::string source, std::string text, const SearchPath &searchPath);

  /// Takes these includes, entering wrappers as needed. Returns false if they do not come next.
  bool take(llvm::ArrayRef<std::string> names);
  /// Takes all the includes that come next in `other` too, and returns their names.
  Record takeCommon(Opening other);
  /// Returns the source with spaces in the place of its own includes that were taken.
  std::string remainder() const;

  /// The source is the first, and each of the others is a wrapper that the one before includes.
  std::vector<File> files;
  std::vector<Taken> taken;

private:
  struct Next {
    std::string name, path;
    bool isUsers = false;
  };

  std::optional<Next> next() const;
  bool enter();
  bool takeNext();
  /// Returns the names of the next include, of the first within that, and so on.
  Record nextNames() const;
  bool takeOne(llvm::StringRef name);

  const SearchPath *searchPath;
};

} // namespace kerf
