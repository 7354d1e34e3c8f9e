#pragma once

#include "support/Error.h"

#include <map>
#include <optional>
#include <set>
#include <vector>

namespace kerf {

/// The memory of an AMDGPU code object, as functions and variables that refer to each other. It
/// need not be linked.
class Image {
public:
  /// An address, or else an offset from a symbol that another object defines.
  struct Pointer {
    uint64_t address = 0;
    llvm::StringRef import;
  };

  /// A function or a variable, with nothing in it that depends on where things lie.
  struct Item {
    uint64_t start = 0, size = 0;
    llvm::StringRef name;
    /// Any copy of a function or of a local constant serves, whatever its name.
    bool nameMatters = false;
    /// Distances and addresses are zeros here. Zeros at the end may be left out.
    std::string bytes;
    /// These are what the distances and addresses lead to, by their offsets in the item.
    std::map<uint64_t, Pointer> pointers;
    /// The item has no symbol, so its size is that up to the next thing that anything refers to.
    bool mayEndSooner = false;
    /// The item is code or a mutable variable without a symbol, or it uses its own address in a way
    /// that kerf does not know.
    bool isObscure = false;
  };

  /// `bytes` must outlive the image.
  static Expected<Image> load(llvm::StringRef bytes);

  /// Returns the texts of the notes that describe the kernels.
  const std::vector<llvm::StringRef> &metadata() const { return notes; }
  std::optional<uint64_t> addressOf(llvm::StringRef symbol) const;
  /// Stops at the end of the section's contents.
  llvm::StringRef read(uint64_t address, uint64_t size) const;
  /// Returns where the code of the kernel with that descriptor starts.
  uint64_t entryOf(uint64_t descriptor) const;
  /// Returns the exported variables that hold addresses, through which the host can find functions.
  std::map<llvm::StringRef, uint64_t> exportedTables() const;
  const Item &itemAt(uint64_t address);

private:
  struct Section {
    uint64_t size = 0, flags = 0;
    llvm::StringRef name, contents;
  };
  struct Symbol {
    llvm::StringRef name;
    uint64_t size = 0;
    bool isLocal = false;
  };
  class Loader;

  bool isInCode(uint64_t address) const;
  Item readItem(uint64_t start, uint64_t size) const;

  // These are by address.
  std::map<uint64_t, Section> sections;
  std::map<uint64_t, Symbol> symbols;
  std::map<uint64_t, Pointer> pointers;
  std::map<uint64_t, Item> items;
  /// Something starts, ends or is referred to at each of these.
  std::set<uint64_t> borders;
  std::map<llvm::StringRef, uint64_t> addresses;
  std::vector<llvm::StringRef> notes;
};

} // namespace kerf
