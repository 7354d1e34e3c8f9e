#pragma once

#include "llvm/Object/ELFTypes.h"

#include <string>
#include <vector>

namespace kerf {

/// A relocatable, 64-bit, little-endian ELF object. As in the file, section 0 and symbol 0 are
/// null.
struct ElfWriter {
  struct Relocation {
    uint64_t offset;
    uint32_t symbol, type;
    int64_t addend;
  };

  struct Section {
    std::string name;
    uint32_t type = 0;
    uint64_t flags = 0, entrySize = 0, alignment = 1;
    /// Its own symbol.
    uint32_t symbol = 0;
    uint32_t link = 0, info = 0;
    /// More than that of `contents` only for SHT_NOBITS.
    uint64_t size = 0;
    std::string contents;
    std::vector<Relocation> relocations;
  };

  /// Added to a reserved index such as SHN_ABS, since a real section may have that number too.
  static constexpr uint32_t reserved = 0xFFFF0000;
  static bool isSection(uint32_t index) { return index != 0 && index < reserved; }

  /// In any order: locals are moved to the front.
  struct Symbol {
    std::string name;
    uint8_t binding = 0, type = 0, other = 0;
    uint32_t section = 0;
    uint64_t value = 0, size = 0;
  };

  uint32_t addSection(llvm::StringRef name, uint32_t type, uint64_t flags, uint64_t entrySize);

  /// Takes the machine, ABI and flags from `model`. Consumes this.
  std::string write(const llvm::object::ELF64LE::Ehdr &model);

  std::vector<Section> sections{1};
  std::vector<Symbol> symbols{1};
};

} // namespace kerf
