#pragma once

#include "llvm/Object/ELFTypes.h"

#include <string>
#include <vector>

namespace kerf {

/// Builds a relocatable, 64-bit, little-endian ELF object. As in the file, section 0 and symbol 0
/// are null.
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
    /// This is the index of the section's own STT_SECTION symbol.
    uint32_t symbol = 0;
    uint32_t link = 0, info = 0;
    /// The size exceeds that of `contents` only in an SHT_NOBITS section.
    uint64_t size = 0;
    std::string contents;
    std::vector<Relocation> relocations;
  };

  /// This is added to a reserved index such as SHN_ABS, since a real section may have that number
  /// too.
  static constexpr uint32_t reserved = 0xFFFF0000;
  static bool isSection(uint32_t index) { return index != 0 && index < reserved; }

  /// Symbols may be added in any order, because `write` moves the local ones to the front.
  struct Symbol {
    std::string name;
    uint8_t binding = 0, type = 0, other = 0;
    uint32_t section = 0;
    uint64_t value = 0, size = 0;
  };

  uint32_t addSection(llvm::StringRef name, uint32_t type, uint64_t flags, uint64_t entrySize);

  /// Returns the file's bytes, with the machine, ABI and flags of `model`. The writer cannot be
  /// used again.
  std::string write(const llvm::object::ELF64LE::Ehdr &model);

  std::vector<Section> sections{1};
  std::vector<Symbol> symbols{1};
};

} // namespace kerf
