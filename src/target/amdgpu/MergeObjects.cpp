// Makes the units' objects look as if they had been compiled together. A linker cannot: it would
// keep every object's metadata note and its kilobyte of padding, and it would not know which hidden
// symbols were local, or that a unit's `.str` is the program's `.str.12`.
//
// Sections of the same name and kind are concatenated, and symbols and relocations follow them.

#include "target/amdgpu/MergeObjects.h"

#include "support/Signature.h"
#include "target/amdgpu/ElfWriter.h"
#include "target/amdgpu/FoldCopies.h"
#include "target/amdgpu/MetadataNote.h"
#include "target/amdgpu/Padding.h"
#include "target/amdgpu/ResourceSymbols.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ELF.h"

#include <map>

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using File = object::ELFFile<object::ELF64LE>;
using SectionHeader = File::Elf_Shdr;

/// The code without the padding after `lastByte`, which keeps the instruction cache from reading
/// past the end.
StringRef withoutPadding(StringRef code, uint64_t lastByte) {
  while (code.size() >= lastByte + sizeof nop && isPadding(code.end() - sizeof nop))
    code = code.drop_back(sizeof nop);
  return code;
}

/// Call counts and significant addresses, which help a linker to order and fold the sections of
/// single functions. The former's relocations are AMDGPU's only ones without addends.
bool isHint(const SectionHeader &header) {
  return is_contained({SHT_LLVM_CALL_GRAPH_PROFILE, SHT_REL, SHT_LLVM_ADDRSIG}, header.sh_type);
}

/// The section of each symbol, numbered as `ElfWriter` numbers them.
std::vector<uint32_t> sectionsOf(const File &file, File::Elf_Sym_Range symbols) {
  ArrayRef<File::Elf_Word> extensions;
  for (const SectionHeader &header : cantFail(file.sections()))
    if (header.sh_type == SHT_SYMTAB_SHNDX)
      extensions = cantFail(file.getSHNDXTable(header));
  std::vector<uint32_t> sections;
  for (auto [number, symbol] : enumerate(symbols)) {
    uint32_t index = symbol.st_shndx;
    if (index == SHN_XINDEX)
      index = extensions[number];
    else if (index >= SHN_LORESERVE)
      index += ElfWriter::reserved;
    sections.push_back(index);
  }
  return sections;
}

/// Adds kerf's name to the producers in `.comment`, which each piece has listed anew.
void signOnce(ElfWriter &object) {
  auto found = std::ranges::find(object.sections, ".comment", &ElfWriter::Section::name);
  ElfWriter::Section &comment =
      found != object.sections.end()
          ? *found
          : object
                .sections[object.addSection(".comment", SHT_PROGBITS, SHF_MERGE | SHF_STRINGS, 1)];
  std::string listed = std::exchange(comment.contents, "") + '\0' + signature();
  StringSet<> kept;
  for (StringRef producer : split(listed, '\0'))
    if (kept.insert(producer).second)
      (comment.contents += producer) += '\0';
  comment.size = comment.contents.size();
}

class Merger {
public:
  explicit Merger(const JoinOptions &options) : options(options) {}

  Error add(const PieceObject &object, bool keepsPadding);
  Expected<std::string> finish(const File::Elf_Ehdr &header);

private:
  /// Where a section or symbol of the object in hand has gone.
  struct Place {
    uint32_t index = 0;
    uint64_t offset = 0;
  };

  Error addSection(const File &file, const SectionHeader &header, uint64_t lastByte, Place &place);
  Place addSymbol(const File::Elf_Sym &symbol, uint32_t home, StringRef name,
                  const PieceObject &object);
  void define(ElfWriter::Symbol &place, ElfWriter::Symbol symbol);
  uint32_t addGlobal(ElfWriter::Symbol symbol);

  const JoinOptions &options;
  ElfWriter output;
  MetadataNote note;
  std::map<std::tuple<std::string, uint32_t, uint64_t, uint64_t>, uint32_t> sectionsByKind;
  StringMap<uint32_t> globals;
  std::vector<Place> sections;
  std::string definedTwice;
};

Error Merger::addSection(const File &file, const SectionHeader &header, uint64_t lastByte,
                         Place &place) {
  StringRef name = cantFail(file.getSectionName(header));
  StringRef contents =
      header.sh_type == SHT_NOBITS ? "" : toStringRef(cantFail(file.getSectionContents(header)));
  if (header.sh_type == SHT_NOTE && MetadataNote::isOne(contents))
    return note.add(contents);

  uint64_t flags = header.sh_flags & ~uint64_t{SHF_GROUP};
  auto [found, isNew] =
      sectionsByKind.try_emplace({name.str(), header.sh_type, flags, header.sh_entsize});
  if (isNew)
    found->second = output.addSection(name, header.sh_type, flags, header.sh_entsize);
  ElfWriter::Section &section = output.sections[found->second];
  if (flags & SHF_EXECINSTR)
    contents = withoutPadding(contents, lastByte);

  uint64_t alignment = std::max<uint64_t>(header.sh_addralign, 1);
  section.alignment = std::max(section.alignment, alignment);
  place = {found->second, alignTo(section.size, alignment)};
  section.size = place.offset + (header.sh_type == SHT_NOBITS ? header.sh_size : contents.size());
  if (header.sh_type == SHT_NOBITS)
    return Error::success();
  uint32_t filler = flags & SHF_EXECINSTR ? nop : 0;
  while (section.contents.size() < place.offset)
    section.contents += static_cast<char>(filler >> 8 * (section.contents.size() % sizeof filler));
  section.contents += contents;
  return Error::success();
}

void Merger::define(ElfWriter::Symbol &place, ElfWriter::Symbol symbol) {
  // Each part that calls a weak function has a copy of it, and the first one serves.
  if (ElfWriter::isSection(place.section) && place.binding == STB_WEAK &&
      symbol.binding == STB_WEAK)
    return;
  // Only assembly can do this. Each unit may have its own declaration of an LDS variable.
  if (ElfWriter::isSection(place.section))
    definedTwice = symbol.name;
  place = std::move(symbol);
}

uint32_t Merger::addGlobal(ElfWriter::Symbol symbol) {
  auto [found, isNew] = globals.try_emplace(symbol.name, output.symbols.size());
  if (auto local = options.localNames.find(symbol.name); local != options.localNames.end()) {
    symbol.name = local->second;
    symbol.binding = STB_LOCAL;
    symbol.other = STV_DEFAULT;
  } else if (auto narrowed = options.visibilities.find(symbol.name);
             narrowed != options.visibilities.end()) {
    if (narrowed->second != Visibility::Default && symbol.other != STV_HIDDEN)
      symbol.other = narrowed->second == Visibility::Hidden ? STV_HIDDEN : STV_PROTECTED;
  }
  if (isNew)
    output.symbols.push_back(std::move(symbol));
  else if (symbol.section != SHN_UNDEF)
    define(output.symbols[found->second], std::move(symbol));
  return found->second;
}

Merger::Place Merger::addSymbol(const File::Elf_Sym &symbol, uint32_t home, StringRef name,
                                const PieceObject &object) {
  bool inSection = ElfWriter::isSection(home);
  Place section = inSection ? sections[home] : Place{home, 0};
  if (symbol.getType() == STT_SECTION)
    return {output.sections[section.index].symbol, section.offset};
  // The resource figures may be a unit's own view of the program, and no relocation names them.
  if (symbol.getBinding() == STB_LOCAL && !inSection &&
      (name.empty() || symbol.getType() == STT_FILE || namesResourceSymbol(name)))
    return {};

  name = object.renaming->programName(name);
  ElfWriter::Symbol ours{name.str(),      symbol.getBinding(), symbol.getType(),
                         symbol.st_other, section.index,       symbol.st_value + section.offset,
                         symbol.st_size};
  if (symbol.getBinding() != STB_LOCAL)
    return {addGlobal(std::move(ours)), 0};
  output.symbols.push_back(std::move(ours));
  return {static_cast<uint32_t>(output.symbols.size() - 1), 0};
}

// The objects come from LLVM or from a cache entry with a good hash, so they are well formed.
Error Merger::add(const PieceObject &object, bool keepsPadding) {
  File file = cantFail(File::create(object.bytes));
  File::Elf_Shdr_Range headers = cantFail(file.sections());
  const SectionHeader *table =
      find_if(headers, [](const SectionHeader &header) { return header.sh_type == SHT_SYMTAB; });
  File::Elf_Sym_Range symbols = cantFail(file.symbols(table));
  StringRef names = cantFail(file.getStringTableForSymtab(*table));

  std::vector<uint64_t> lastBytes(headers.size(), keepsPadding ? UINT32_MAX : 0);
  std::vector<uint32_t> homes = sectionsOf(file, symbols);
  for (auto [symbol, home] : zip_equal(symbols, homes))
    if (ElfWriter::isSection(home))
      lastBytes[home] = std::max<uint64_t>(lastBytes[home], symbol.st_value + symbol.st_size);

  sections.assign(headers.size(), {});
  for (auto [header, lastByte, place] : zip_equal(headers, lastBytes, sections))
    if (!is_contained({SHT_NULL, SHT_SYMTAB, SHT_SYMTAB_SHNDX, SHT_STRTAB, SHT_RELA, SHT_GROUP},
                      header.sh_type) &&
        !isHint(header))
      if (Error error = addSection(file, header, lastByte, place))
        return error;
  for (Place place : sections)
    if (ElfWriter::Section &section = output.sections[place.index]; section.name == ".debug_line")
      object.renaming->restoreChecksums(
          MutableArrayRef(section.contents.data(), section.contents.size())
              .drop_front(place.offset));

  std::vector<Place> symbolPlaces;
  for (auto [symbol, home] : zip_equal(symbols, homes))
    symbolPlaces.push_back(addSymbol(symbol, home, cantFail(symbol.getName(names)), object));

  for (auto [header, place] : zip_equal(headers, sections)) {
    if (header.sh_flags & SHF_LINK_ORDER)
      output.sections[place.index].link = sections[header.sh_link].index;
    if (header.sh_type != SHT_RELA)
      continue;
    Place patched = sections[header.sh_info];
    for (const File::Elf_Rela &relocation : cantFail(file.relas(header))) {
      // lld refuses these, which taking out the scaffolding leaves.
      if (relocation.getType(false) == ELF::R_AMDGPU_NONE)
        continue;
      Place symbol = symbolPlaces[relocation.getSymbol(false)];
      output.sections[patched.index].relocations.push_back(
          {relocation.r_offset + patched.offset, symbol.index, relocation.getType(false),
           relocation.r_addend + static_cast<int64_t>(symbol.offset)});
    }
  }
  return Error::success();
}

Expected<std::string> Merger::finish(const File::Elf_Ehdr &header) {
  if (!definedTwice.empty())
    return makeError("symbol '" + definedTwice + "' is already defined");
  // The linker would report this as the user's own error.
  for (const ElfWriter::Section &patched : output.sections)
    for (const auto &relocation : patched.relocations)
      if (const ElfWriter::Symbol &symbol = output.symbols[relocation.symbol];
          symbol.binding == STB_LOCAL && symbol.section == SHN_UNDEF && !symbol.name.empty())
        return makeError("internal error: no object defines the local symbol '" + symbol.name +
                         "'");
  if (options.foldsCopies)
    foldCopies(output);
  signOnce(output);
  ElfWriter::Section &section = output.sections[output.addSection(".note", SHT_NOTE, SHF_ALLOC, 0)];
  section.contents = note.encode();
  section.size = section.contents.size();
  section.alignment = 4;
  return output.write(header);
}

const File::Elf_Ehdr &headerOf(const PieceObject &object) {
  return *reinterpret_cast<const File::Elf_Ehdr *>(object.bytes.data());
}

/// From LLVM 22 on, an object has no padding if all its functions have sections of their own.
bool hasPadding(const PieceObject &object) {
  File file = cantFail(File::create(object.bytes));
  return any_of(cantFail(file.sections()), [&](const SectionHeader &header) {
    return header.sh_size > 0 && cantFail(file.getSectionName(header)) == ".text";
  });
}

} // namespace

Expected<std::string> mergeObjects(ArrayRef<PieceObject> objects, const JoinOptions &options) {
  // The last object has functions if any has, and gives the header and the target.
  SmallVector<PieceObject> order(objects);
  std::ranges::stable_sort(order, {}, &PieceObject::place);
  auto lastPadded = find_if(reverse(order), hasPadding);
  const PieceObject *padded = lastPadded == order.rend() ? nullptr : &*lastPadded;
  Merger merger(options);
  for (const PieceObject &object : order)
    if (Error error = merger.add(object, /*keepsPadding=*/&object == padded))
      return error;
  return merger.finish(headerOf(order.back()));
}

} // namespace kerf
