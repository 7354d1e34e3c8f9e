#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>
#include <vector>

namespace kerf {

/// A list of byte strings: what cache entries and workers' messages are made of.
using Record = std::vector<std::string>;

/// Each field after its length, in 8 little-endian bytes.
std::string pack(llvm::ArrayRef<std::string> record);
std::optional<Record> unpack(llvm::StringRef bytes);
/// Removes the first field from `bytes`, if it is whole.
std::optional<llvm::StringRef> takeField(llvm::StringRef &bytes);

} // namespace kerf
