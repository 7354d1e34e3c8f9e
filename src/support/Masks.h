// Much that a result shows has no bearing on how it is made: a build's folder, a source's checksum,
// an id that the compiler draws. A placeholder stands for each such value in a key and in an entry,
// and the output gets the value back.

#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>

namespace kerf {

class Masks {
public:
  /// Returns false, and adds nothing, if the placeholder stands for another value already.
  bool add(llvm::StringRef placeholder, llvm::StringRef value);
  void hide(std::string &bytes) const { replace(bytes, placeholders); }
  void restore(std::string &bytes) const { replace(bytes, values); }
  /// Returns whether `bytes` has any of the placeholders.
  bool standIn(std::string bytes) const { return replace(bytes, values); }

private:
  using Table = llvm::StringMap<std::string>;

  /// Returns whether anything was replaced.
  static bool replace(std::string &bytes, const Table &table);

  /// Each of these is the other's inverse.
  Table placeholders, values;
};

} // namespace kerf
