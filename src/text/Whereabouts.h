// A module says where it was built, and from which bytes. None of that bears on the code, so it is
// replaced before the module becomes cache keys, and put back into the result.

#pragma once

#include "support/Masks.h"

#include "llvm/ADT/StringRef.h"

#include <string>

namespace kerf {

/// Each placeholder of a name or a path starts with this.
constexpr llvm::StringLiteral placeholderStart = "kerf_at_";

struct Whereabouts {
  /// This is the folder that debug info names as the compiler's, if there is only one.
  llvm::StringRef folder;
  /// The result will be text. If not, it is an object, whose sections must not be compressed.
  bool endsInText = false;
  bool hidesChecksums = true;
};

struct HiddenWhereabouts {
  /// These restore a result that is text, and a message about the module, which has no escapes.
  Masks inText, inMessages;
  /// These restore the strings of an object's tables, whose lengths they change.
  Masks inTables;
  /// These restore any other bytes of an object.
  Masks inBytes;
};

/// Replaces in `text` the ids that the driver derives from a command line, the places of OpenMP's
/// regions, the paths in debug info, and the source files' checksums. It also sorts the one list
/// whose order is left to chance.
HiddenWhereabouts hideWhereabouts(std::string &text, const Whereabouts &whereabouts);
/// Replaces only the checksums, and returns what restores them in an object.
Masks hideChecksums(std::string &text);

} // namespace kerf
