#include "target/amdgpu/ElfWriter.h"

#include <algorithm>
#include <cstring>

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using Elf = object::ELF64LE;

constexpr uint64_t mostFileAlignment = 256;

template <class T> void append(std::string &bytes, const T &value) {
  bytes.append(reinterpret_cast<const char *>(&value), sizeof value);
}

uint32_t addString(std::string &table, StringRef text) {
  if (text.empty())
    return 0;
  size_t offset = table.size();
  (table += text) += '\0';
  return offset;
}

/// Returns whether a section's number is too large for the 16 bits that a symbol or the file's
/// header has for it.
bool needsExtension(uint32_t section) {
  return ElfWriter::isSection(section) && section >= SHN_LORESERVE;
}

/// Returns each symbol's index in the file. `extensions` receives the contents of `.symtab_shndx`.
std::vector<uint32_t> fillSymbolTable(ArrayRef<ElfWriter::Symbol> symbols,
                                      ElfWriter::Section &table, std::string &strings,
                                      std::string &extensions) {
  std::vector<uint32_t> places(symbols.size());
  uint32_t count = 0;
  for (bool locals : {true, false}) {
    table.info = count;
    for (auto [symbol, place] : zip_equal(symbols, places)) {
      if ((symbol.binding == STB_LOCAL) != locals)
        continue;
      Elf::Sym entry{};
      entry.st_name = addString(strings, symbol.name);
      entry.setBindingAndType(symbol.binding, symbol.type);
      entry.st_other = symbol.other;
      bool isExtended = needsExtension(symbol.section);
      entry.st_shndx = static_cast<uint16_t>(isExtended ? SHN_XINDEX : symbol.section);
      append(extensions, Elf::Word(isExtended ? symbol.section : 0));
      entry.st_value = symbol.value;
      entry.st_size = symbol.size;
      append(table.contents, entry);
      place = count++;
    }
  }
  return places;
}

std::string encodeRelocations(ArrayRef<ElfWriter::Relocation> relocations,
                              ArrayRef<uint32_t> places) {
  std::string bytes;
  for (const ElfWriter::Relocation &relocation : relocations) {
    Elf::Rela entry{};
    entry.r_offset = relocation.offset;
    entry.setSymbolAndType(places[relocation.symbol], relocation.type, false);
    entry.r_addend = relocation.addend;
    append(bytes, entry);
  }
  return bytes;
}

} // namespace

uint32_t ElfWriter::addSection(StringRef name, uint32_t type, uint64_t flags, uint64_t entrySize) {
  auto number = static_cast<uint32_t>(sections.size());
  sections.push_back(
      {name.str(), type, flags, entrySize, 1, static_cast<uint32_t>(symbols.size())});
  symbols.push_back({.binding = STB_LOCAL, .type = STT_SECTION, .section = number});
  return number;
}

std::string ElfWriter::write(const Elf::Ehdr &model) {
  std::string strings(1, '\0'), extensions;
  auto symbolTable = static_cast<uint32_t>(sections.size());
  sections.push_back({".symtab", SHT_SYMTAB, 0, sizeof(Elf::Sym), 8});
  std::vector<uint32_t> places = fillSymbolTable(symbols, sections.back(), strings, extensions);
  if (needsExtension(symbolTable - 1))
    sections.push_back({".symtab_shndx", SHT_SYMTAB_SHNDX, 0, sizeof(Elf::Word), 4, 0, symbolTable,
                        0, 0, std::move(extensions)});
  for (uint32_t patched = 1; patched < symbolTable; ++patched)
    if (!sections[patched].relocations.empty())
      sections.push_back({".rela" + sections[patched].name, SHT_RELA, SHF_INFO_LINK,
                          sizeof(Elf::Rela), 8, 0, symbolTable, patched, 0,
                          encodeRelocations(sections[patched].relocations, places)});
  sections[symbolTable].link = sections.size();
  sections.push_back({".strtab", SHT_STRTAB});

  // The null section holds the numbers that are too large for the file's header.
  auto count = static_cast<uint32_t>(sections.size()), names = count - 1;
  Elf::Shdr null{};
  null.sh_size = needsExtension(count) ? count : 0;
  null.sh_link = needsExtension(names) ? names : 0;
  std::string file(sizeof(Elf::Ehdr), '\0'), headers;
  append(headers, null);
  // The file would otherwise be copied each time that it grows.
  uint64_t room = strings.size();
  for (const Section &section : sections)
    room += section.contents.size() + section.name.size() + sizeof null + mostFileAlignment;
  file.reserve(room);
  for (Section &section : drop_begin(sections)) {
    Elf::Shdr header{};
    header.sh_name = addString(strings, section.name);
    if (section.type == SHT_STRTAB)
      section.contents = std::move(strings);
    file.resize(alignTo(file.size(), std::min<uint64_t>(section.alignment, mostFileAlignment)));
    header.sh_type = section.type;
    header.sh_flags = section.flags;
    header.sh_offset = file.size();
    header.sh_size = std::max<uint64_t>(section.size, section.contents.size());
    header.sh_link = section.link;
    header.sh_info = section.info;
    header.sh_addralign = section.alignment;
    header.sh_entsize = section.entrySize;
    append(headers, header);
    file += section.contents;
  }

  file.resize(alignTo(file.size(), 8));
  Elf::Ehdr header = model;
  header.e_shoff = file.size();
  header.e_shnum = needsExtension(count) ? 0 : count;
  header.e_shstrndx = needsExtension(names) ? SHN_XINDEX : names;
  std::memcpy(file.data(), &header, sizeof header);
  file += headers;
  return file;
}

} // namespace kerf
