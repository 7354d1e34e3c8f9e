// Each function that is not laid into its kernel has a section `.text.NAME`, and beside it others
// that end with its name. `.nv.info` has the figures, as records of a kind, a symbol and a value.

#include "check/Cubin.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/DataExtractor.h"

#include <set>

using namespace llvm;

namespace kerf {
namespace {

using File = object::ELF64LEFile;

/// This bit of `st_other` marks a kernel.
constexpr uint8_t entryMark = 0x10;
/// A record of this format has a size and then as many bytes. Any other has two bytes of value.
constexpr uint8_t sizedFormat = 4;
constexpr uint8_t frameRecord = 0x11, stackRecord = 0x12, registersRecord = 0x2f;

/// Each quarter of a multiprocessor has 16,384 registers, which a thread takes eight at a time.
uint64_t warpsOn(unsigned processor, uint64_t registers) {
  uint64_t most = processor == 75                                          ? 32
                  : (processor > 80 && processor < 90) || processor >= 110 ? 48
                                                                           : 64;
  return std::min(most, 4 * (16384 / (32 * alignTo(std::max<uint64_t>(registers, 1), 8))));
}

class CubinReader {
public:
  explicit CubinReader(const File &file) : file(file) {}

  Expected<Cubin> read();

private:
  struct Relocation {
    uint64_t offset = 0, type = 0, symbol = 0;
    int64_t addend = 0;

    auto operator<=>(const Relocation &) const = default;
  };
  struct Section {
    StringRef contents;
    uint64_t size = 0;
    std::set<Relocation> relocations;
  };
  struct Symbol {
    StringRef name, section;
    const File::Elf_Sym *entry;
    std::map<uint8_t, uint64_t> figures;
  };

  Error readSections();
  Error readSymbols(const File::Elf_Shdr &table);
  Error readRelocations(const File::Elf_Shdr &list);
  void readFigures();
  std::string describe(std::vector<std::string> first) const;

  const File &file;
  /// The names are in the order of the file's sections.
  std::vector<StringRef> names;
  std::map<StringRef, Section> sections;
  std::vector<Symbol> symbols;
};

Error CubinReader::readSections() {
  Expected<File::Elf_Shdr_Range> headers = file.sections();
  if (!headers)
    return headers.takeError();
  StringRef bytes(reinterpret_cast<const char *>(file.base()), file.getBufSize());
  for (const File::Elf_Shdr &header : *headers) {
    if (Error error = file.getSectionName(header).moveInto(names.emplace_back()))
      return error;
    // In relocatable code, memory that has no contents has a type of NVIDIA's own.
    bool isBlank = header.sh_type == ELF::SHT_NOBITS || names.back() == ".nv.global" ||
                   names.back().starts_with(".nv.shared") || names.back().starts_with(".nv.local");
    sections[names.back()] = {isBlank ? "" : bytes.substr(header.sh_offset, header.sh_size),
                              header.sh_size};
  }
  for (const File::Elf_Shdr &header : *headers) {
    bool isList = header.sh_type == ELF::SHT_REL || header.sh_type == ELF::SHT_RELA;
    if (Error error = header.sh_type == ELF::SHT_SYMTAB ? readSymbols(header)
                      : isList                          ? readRelocations(header)
                                                        : Error::success())
      return error;
  }
  return Error::success();
}

Error CubinReader::readSymbols(const File::Elf_Shdr &table) {
  StringRef strings;
  if (Error error = file.getStringTableForSymtab(table).moveInto(strings))
    return error;
  Expected<File::Elf_Sym_Range> entries = file.symbols(&table);
  if (!entries)
    return entries.takeError();
  for (const File::Elf_Sym &entry : *entries) {
    symbols.push_back({"", entry.st_shndx < names.size() ? names[entry.st_shndx] : "", &entry});
    if (Error error = entry.getName(strings).moveInto(symbols.back().name))
      return error;
  }
  return Error::success();
}

Error CubinReader::readRelocations(const File::Elf_Shdr &list) {
  Expected<ArrayRef<uint8_t>> bytes = file.getSectionContents(list);
  if (!bytes)
    return bytes.takeError();
  DataExtractor data(*bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  for (uint64_t at = 0; list.sh_info < names.size() && data.isValidOffsetForDataOfSize(at, 16);) {
    Relocation relocation{data.getU64(&at), data.getU32(&at), data.getU32(&at)};
    if (list.sh_type == ELF::SHT_RELA)
      relocation.addend = data.getS64(&at);
    sections[names[list.sh_info]].relocations.insert(relocation);
  }
  return Error::success();
}

void CubinReader::readFigures() {
  DataExtractor data(sections[".nv.info"].contents, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  for (uint64_t at = 0; data.isValidOffsetForDataOfSize(at, 4);) {
    uint8_t format = data.getU8(&at), kind = data.getU8(&at);
    uint64_t size = data.getU16(&at), inner = at;
    if (format != sizedFormat)
      continue;
    at += size;
    if (uint32_t symbol = data.getU32(&inner); size == 8 && symbol < symbols.size())
      symbols[symbol].figures[kind] = data.getU32(&inner);
  }
}

/// Returns the bytes of the sections, and of the functions and variables that they lead to.
std::string CubinReader::describe(std::vector<std::string> first) const {
  SetVector<std::string, std::vector<std::string>, std::set<std::string>> reached(first.begin(),
                                                                                  first.end());
  std::string description;
  raw_string_ostream stream(description);
  for (size_t next = 0; next < reached.size(); ++next) {
    auto found = sections.find(reached[next]);
    if (found == sections.end())
      continue;
    const Section &section = found->second;
    stream << found->first << ' ' << section.size << ' ' << section.contents;
    for (const Relocation &relocation : section.relocations) {
      if (relocation.symbol >= symbols.size())
        continue;
      const auto &[name, home, entry, figures] = symbols[relocation.symbol];
      stream << ' ' << relocation.offset << ' ' << relocation.type << ' ' << relocation.addend;
      // Of literals with one value, either may have been kept.
      if (entry->getBinding() != ELF::STB_LOCAL || entry->getType() == ELF::STT_FUNC)
        stream << ' ' << name;
      stream << ' ' << home << ' ' << entry->st_value << ' ' << entry->st_size;
      if (!(entry->st_other & entryMark))
        reached.insert(home.str());
    }
  }
  return description;
}

Expected<Cubin> CubinReader::read() {
  if (Error error = readSections())
    return error;
  readFigures();
  // The second version of NVIDIA's ABI has moved the processor's number by one byte.
  const File::Elf_Ehdr &header = file.getHeader();
  unsigned processor = header.e_flags >> (header.e_ident[ELF::EI_ABIVERSION] < 8 ? 0 : 8) & 0xff;
  Cubin cubin{"sm_" + utostr(processor)};
  cubin.banks = describe({".nv.constant3", ".nv.constant4", ".nv.global", ".nv.global.init"});
  for (auto &[name, section, entry, figures] : symbols) {
    if (entry->getType() != ELF::STT_FUNC || !(entry->st_other & entryMark) || section.empty())
      continue;
    std::string own = "." + name.str();
    auto shared = sections.find(".nv.shared" + own);
    cubin.kernels[name.str()] = {
        .warps = warpsOn(processor, figures[registersRecord]),
        .registers = figures[registersRecord],
        .stack = std::max(figures[frameRecord], figures[stackRecord]),
        .shared = shared == sections.end() ? 0 : shared->second.size,
        .code = describe({section.str(), ".nv.constant0" + own, ".nv.constant2" + own})};
  }
  return cubin;
}

} // namespace

Expected<Cubin> Cubin::read(StringRef bytes) {
  Expected<File> file = File::create(bytes);
  return file ? CubinReader(*file).read() : file.takeError();
}

bool isCubin(StringRef file) {
  std::optional<File> elf = expectedToOptional(File::create(file));
  return elf && elf->getHeader().e_machine == ELF::EM_CUDA;
}

} // namespace kerf
