// A rough reading of a source's preprocessor lines. It only chooses where to pause, and which
// includes to share: where it is in doubt it says less, and nothing but time is lost.

#pragma once

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <vector>

namespace kerf {

/// Returns the length of the source's leading lines, which end with the last include before its
/// first brace. It is 0 if there is none.
size_t lengthOfLeadingLines(llvm::StringRef text);

/// The includes that a file starts with, before anything else has an effect.
struct FileStart {
  struct Include {
    /// This has the quotes or the angle brackets.
    llvm::StringRef name;
    /// This is the directive, from its `#` to the end of the name.
    llvm::StringRef directive;
    unsigned line = 0;
  };

  std::vector<Include> includes;
  /// The file has defined this macro before them, as a guard does.
  llvm::StringRef guard;
};

/// Only a header may have a guard or `#pragma once` before its includes.
FileStart readStart(llvm::StringRef text, bool isHeader);

/// If a second include of the header surely does nothing, returns the macro that guards it, or an
/// empty string for `#pragma once`.
std::optional<llvm::StringRef> findGuard(llvm::StringRef text);

/// Returns whether the text has `name` as a whole word. Unless `starts` is empty, one of its words
/// must come just before.
bool mentions(llvm::StringRef text, llvm::StringRef name, llvm::StringRef starts = "");

/// `#pragma GCC dependency` warns if one file is older than another.
bool comparesTimes(llvm::StringRef text);

} // namespace kerf
