#pragma once

#include "index/Program.h"
#include "text/TextModule.h"

namespace kerf {

/// A member of a piece, with the name that it has there.
struct NamedMember : Member {
  /// The name is empty if the member is only numbered.
  std::string name;
  /// This is the name as it is written, with its `@`.
  std::string spelling;
};

/// Returns the piece's members in the order in which they are to be written. With `forKeys`,
/// neither the order nor the names depend on the rest of the program, and `renaming` gets the names
/// that were changed for that.
std::vector<NamedMember> nameMembers(const TextModule &module, const Index &index,
                                     const Layout &layout, const PieceLayout &piece, bool forKeys,
                                     Renaming &renaming);

} // namespace kerf
