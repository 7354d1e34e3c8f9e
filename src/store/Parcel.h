#pragma once

#include "support/Record.h"

namespace kerf {

/// A record that packs to more than this stays on its machine.
constexpr uint64_t mostBytesOfParcel = uint64_t{256} << 20;

/// Returns a packed record as a server keeps it: compressed, and tied to its digest.
std::string wrapParcel(llvm::StringRef digest, llvm::StringRef packed);
/// Returns nothing unless the parcel is whole, is for this digest, and its record fits in `room`
/// bytes. `room` is then so much less.
std::optional<Record> openParcel(llvm::StringRef digest, llvm::StringRef parcel, uint64_t &room);

} // namespace kerf
