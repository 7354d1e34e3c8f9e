#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// A record is a list of byte strings. Cache entries and workers' messages are records.
using Record = std::vector<std::string>;

/// Encodes each field as its length, in 8 little-endian bytes, followed by its contents.
std::string pack(llvm::ArrayRef<std::string> record);
std::optional<Record> unpack(llvm::StringRef bytes);
/// Removes the first field from `bytes` and returns it, or returns nothing if it is cut short.
std::optional<llvm::StringRef> takeField(llvm::StringRef &bytes);

} // namespace kerf
