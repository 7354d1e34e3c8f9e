// A front end's module says where it was built, and from which bytes. None of that bears on the
// code, so it is replaced before the module becomes cache keys, and put back into the result.

#pragma once

#include "llvm/ADT/StringMap.h"

#include <string>
#include <vector>

namespace kerf {

struct Whereabouts {
  /// This is the value of `-cuid`, which the driver derives from the command line.
  llvm::StringRef unitId;
  /// This is the folder that debug info names as the compiler's.
  llvm::StringRef folder;
  /// The result will be text, in which a placeholder is easy to replace wherever it stands.
  bool endsInText = false;
};

class Placeholders {
public:
  /// Replaces in `text` the unit's id, the compiler's folder and the source files' checksums. It
  /// also sorts the one list whose order is left to chance.
  static Placeholders insert(std::string &text, const Whereabouts &whereabouts);

  void restoreInText(std::string &text) const;
  /// The object's sections must not be compressed.
  void restoreInObject(std::string &object) const;

private:
  void replaceChecksums(std::string &text);

  /// The first of each pair is the placeholder, which is never the shorter.
  std::vector<std::pair<std::string, std::string>> names;
  std::pair<std::string, std::string> folder;
  /// This maps each placeholder to a checksum. Both are 16 bytes.
  llvm::StringMap<std::string> checksums;
};

} // namespace kerf
