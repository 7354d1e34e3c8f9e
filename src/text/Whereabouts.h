// A front end's module says where it was built, and from which bytes. None of that bears on the
// code, so it is replaced before the module becomes cache keys, and put back into the result.

#pragma once

#include "support/Masks.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

struct Whereabouts {
  /// This is the value of `-cuid`, which the driver derives from the command line.
  llvm::StringRef unitId;
  /// This is the folder that debug info names as the compiler's.
  llvm::StringRef folder;
  /// The result will be text. If not, it is an object, whose sections must not be compressed.
  bool endsInText = false;
};

struct HiddenWhereabouts {
  /// These restore a message about the module, and the result.
  Masks inText, inResult;
};

/// Replaces in `text` the unit's id, the compiler's folder and the source files' checksums. It also
/// sorts the one list whose order is left to chance.
HiddenWhereabouts hideWhereabouts(std::string &text, const Whereabouts &whereabouts);

} // namespace kerf
