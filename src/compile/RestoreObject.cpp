// A relocatable object refers to each name and each string of its debug info by an offset into a
// table, from a header, a symbol or a relocation. So the strings can get any length: the tables are
// written anew, and the offsets follow.

#include "compile/RestoreObject.h"

#include "target/amdgpu/MetadataNote.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"

#include <map>

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using File = object::ELFFile<object::ELF64LE>;

struct Section {
  File::Elf_Shdr header;
  std::string contents;
  /// In a table that has changed, this maps the old end of each changed string to its new end.
  std::map<uint64_t, uint64_t> ends;
  StringRef old;

  template <class Entry> MutableArrayRef<Entry> entries() {
    return {reinterpret_cast<Entry *>(contents.data()), contents.size() / sizeof(Entry)};
  }
};

class Restorer {
public:
  explicit Restorer(const Masks &masks) : masks(masks) {}

  Error read(const File &file);
  Error followTables();
  std::string write(File::Elf_Ehdr header);

private:
  void restoreTable(Section &table) const;
  uint64_t follow(const Section &table, uint64_t offset) const;
  const Section &homeOf(const Section &symbols, size_t number);

  const Masks &masks;
  std::vector<Section> sections;
  uint32_t sectionNames = 0;
};

void Restorer::restoreTable(Section &table) const {
  table.contents.clear();
  size_t copied = 0;
  for (size_t at = 0; (at = table.old.find(placeholderStart, copied)) != StringRef::npos;) {
    std::string rest = table.old.substr(at).split('\0').first.str();
    table.contents += table.old.slice(copied, at);
    copied = at + rest.size();
    masks.restore(rest);
    table.ends[copied] = (table.contents += rest).size();
  }
  table.contents += table.old.substr(copied);
}

/// An offset may lead into the middle of a string, whose end is then the one fixed point.
uint64_t Restorer::follow(const Section &table, uint64_t offset) const {
  if (table.ends.empty())
    return offset;
  std::string text = table.old.substr(offset).split('\0').first.str();
  uint64_t end = offset + text.size();
  auto last = table.ends.upper_bound(end);
  if (last == table.ends.begin())
    return offset;
  --last;
  if (last->first == end)
    masks.restore(text);
  return end - last->first + last->second - text.size();
}

Error Restorer::read(const File &file) {
  Expected<File::Elf_Shdr_Range> headers = file.sections();
  if (!headers)
    return headers.takeError();
  for (const File::Elf_Shdr &header : *headers) {
    Section &section = sections.emplace_back(header);
    if (header.sh_type == SHT_NULL || header.sh_type == SHT_NOBITS)
      continue;
    Expected<ArrayRef<uint8_t>> bytes = file.getSectionContents(header);
    if (!bytes)
      return bytes.takeError();
    section.contents = section.old = toStringRef(*bytes);
    if (!section.old.contains(placeholderStart))
      continue;
    if (header.sh_type == SHT_STRTAB ||
        (header.sh_flags & (SHF_STRINGS | SHF_ALLOC)) == SHF_STRINGS) {
      restoreTable(section);
    } else if (header.sh_type == SHT_NOTE && MetadataNote::isOne(section.old)) {
      MetadataNote note;
      if (Error error = note.add(section.old))
        return error;
      note.restoreNames(masks);
      section.contents = note.encode();
    }
  }
  sectionNames = file.getHeader().e_shstrndx;
  if (sectionNames == SHN_XINDEX)
    sectionNames = sections.front().header.sh_link;
  return Error::success();
}

/// Returns the section that defines a symbol, or the null section.
const Section &Restorer::homeOf(const Section &symbols, size_t number) {
  uint32_t index = reinterpret_cast<const File::Elf_Sym *>(symbols.old.data())[number].st_shndx;
  if (index != SHN_XINDEX)
    return sections[index < SHN_LORESERVE ? index : 0];
  auto extensions = find_if(
      sections, [](const Section &each) { return each.header.sh_type == SHT_SYMTAB_SHNDX; });
  return sections[extensions->entries<File::Elf_Word>()[number]];
}

Error Restorer::followTables() {
  for (Section &section : sections) {
    File::Elf_Shdr &header = section.header;
    header.sh_name = follow(sections[sectionNames], header.sh_name);
    if (header.sh_type == SHT_SYMTAB) {
      for (auto [number, symbol] : enumerate(section.entries<File::Elf_Sym>())) {
        symbol.st_name = follow(sections[header.sh_link], symbol.st_name);
        const Section &home = homeOf(section, number);
        // A string of the program keeps its place, and gets zeros after its end.
        if (StringRef bytes = home.old.substr(symbol.st_value, symbol.st_size);
            symbol.getType() == STT_OBJECT && bytes.contains(placeholderStart)) {
          std::string text = bytes.str();
          masks.restore(text);
          symbol.st_size = text.size();
        }
        symbol.st_value = follow(home, symbol.st_value);
      }
    } else if (header.sh_type == SHT_RELA &&
               !(sections[header.sh_info].header.sh_flags & SHF_ALLOC)) {
      const Section &symbols = sections[header.sh_link];
      for (File::Elf_Rela &relocation : section.entries<File::Elf_Rela>()) {
        uint32_t number = relocation.getSymbol(false);
        const Section &home = homeOf(symbols, number);
        uint64_t start =
            reinterpret_cast<const File::Elf_Sym *>(symbols.old.data())[number].st_value;
        relocation.r_addend =
            static_cast<int64_t>(follow(home, start + relocation.r_addend) - follow(home, start));
      }
    } else if (header.sh_type == SHT_CREL) {
      return makeError("kerf cannot restore paths in an object with compact relocations");
    }
  }
  return Error::success();
}

std::string Restorer::write(File::Elf_Ehdr header) {
  std::string bytes(sizeof header, '\0');
  for (Section &section : drop_begin(sections)) {
    bytes.resize(alignTo(bytes.size(), std::max<uint64_t>(section.header.sh_addralign, 1)));
    section.header.sh_offset = bytes.size();
    if (section.header.sh_type != SHT_NOBITS)
      section.header.sh_size = section.contents.size();
    bytes += section.contents;
  }
  bytes.resize(alignTo(bytes.size(), 8));
  header.e_shoff = bytes.size();
  for (const Section &section : sections)
    bytes.append(reinterpret_cast<const char *>(&section.header), sizeof section.header);
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

} // namespace

Error restoreObject(std::string &object, const HiddenWhereabouts &hidden) {
  if (StringRef(object).contains(placeholderStart)) {
    Expected<File> file = File::create(object);
    Restorer restorer(hidden.inTables);
    if (Error error = file ? restorer.read(*file) : file.takeError())
      return error;
    if (Error error = restorer.followTables())
      return error;
    object = restorer.write(file->getHeader());
  }
  hidden.inBytes.restore(object);
  if (hidden.inTables.standIn(object))
    return makeError("kerf cannot restore a name or a path where this compiler has put it");
  return Error::success();
}

} // namespace kerf
