// AMDGPU code finds a callee, a variable or a slot of the GOT in one way:
//
//   s_getpc_b64 s[4:5]
//   s_add_u32   s4, s4, LOW HALF OF THE DISTANCE
//   s_addc_u32  s5, s5, HIGH HALF
//
// Those words are known without a disassembler, which kerf's LLVM could not have for a later
// processor anyway.

#include "check/Image.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using File = object::ELFFile<object::ELF64LE>;
constexpr uint64_t wordSize = 4, entryInDescriptor = 16;

/// Returns the entry of `map` whose range holds `address`, or null.
template <class Map> const typename Map::value_type *holderOf(const Map &map, uint64_t address) {
  auto next = map.upper_bound(address);
  if (next == map.begin())
    return nullptr;
  --next;
  return address - next->first < next->second.size ? &*next : nullptr;
}

/// These are offsets in a function.
struct Distance {
  /// The distance counts from `base`.
  uint64_t base = 0, low = 0, high = 0;
};

/// Returns the register that an `s_getpc_b64` writes, as gfx9, gfx10 or a later processor has it.
std::optional<uint32_t> readsProgramCounter(uint32_t word) {
  if (is_contained({0xBE801C00U, 0xBE801F00U, 0xBE804700U}, word & ~0x7F0000U))
    return word >> 16 & 0x7F;
  return std::nullopt;
}

/// Finds the literals that are added to the pair of registers from `first`, soon after `base`.
std::optional<Distance> findDistance(StringRef code, uint64_t base, uint32_t first) {
  constexpr uint32_t add = 0x8000FF00, addWithCarry = 0x8200FF00, addBothHalves = 0xA980FE00;
  // Waits and a sign extension may come between.
  constexpr uint64_t reach = 10 * wordSize;
  auto toItself = [](uint32_t operation, uint32_t sgpr) { return operation | sgpr << 16 | sgpr; };
  uint64_t low = 0;
  for (uint64_t at = base; at < base + reach && at + 2 * wordSize <= code.size(); at += wordSize) {
    uint32_t word = support::endian::read32le(code.data() + at);
    if (!low && word == toItself(addBothHalves, first) && at + 3 * wordSize <= code.size())
      return Distance{base, at + wordSize, at + 2 * wordSize};
    if (!low && word == toItself(add, first))
      low = at += wordSize;
    else if (low && word == toItself(addWithCarry, first + 1))
      return Distance{base, low, at + wordSize};
  }
  return std::nullopt;
}

} // namespace

class Image::Loader {
public:
  Loader(Image &image, const File &file, File::Elf_Shdr_Range headers)
      : image(image), file(file), headers(headers), isLinked(file.getHeader().e_type != ET_REL) {}

  Error load();

private:
  Error addSection(const File::Elf_Shdr &header, uint64_t address);
  Error addSymbols(const File::Elf_Shdr &table, std::vector<Pointer> &places);
  Error addRelocations(const File::Elf_Shdr &table);
  void addFunction(uint64_t start, uint64_t size);

  Image &image;
  const File &file;
  File::Elf_Shdr_Range headers;
  bool isLinked;
  /// These are by a section's number: its address, or 0, and the places of its symbols.
  std::vector<uint64_t> starts;
  std::map<size_t, std::vector<Pointer>> tables;
};

Error Image::Loader::addSection(const File::Elf_Shdr &header, uint64_t address) {
  Section section{header.sh_size, header.sh_flags};
  ArrayRef<uint8_t> contents;
  if (Error error = file.getSectionName(header).moveInto(section.name))
    return error;
  if (header.sh_type != SHT_NOBITS)
    if (Error error = file.getSectionContents(header).moveInto(contents))
      return error;
  section.contents = toStringRef(contents);
  image.sections[address] = section;
  image.borders.insert(address + section.size);
  if (header.sh_type != SHT_NOTE)
    return Error::success();
  // A link in partitions leaves a note for each.
  Error error = Error::success();
  for (const File::Elf_Note &note : file.notes(header, error))
    if (note.getType() == NT_AMDGPU_METADATA && note.getName() == "AMDGPU")
      image.notes.push_back(note.getDescAsStringRef(wordSize));
  return error;
}

Error Image::Loader::addSymbols(const File::Elf_Shdr &table, std::vector<Pointer> &places) {
  File::Elf_Sym_Range symbols;
  StringRef names;
  ArrayRef<File::Elf_Word> extensions;
  if (Error error = file.symbols(&table).moveInto(symbols))
    return error;
  if (Error error = file.getStringTableForSymtab(table).moveInto(names))
    return error;
  for (const File::Elf_Shdr &header : headers)
    if (header.sh_type == SHT_SYMTAB_SHNDX && header.sh_link == &table - headers.begin())
      if (Error error = file.getSHNDXTable(header).moveInto(extensions))
        return error;
  for (const File::Elf_Sym &symbol : symbols) {
    StringRef name;
    uint32_t home = 0;
    if (Error error = symbol.getName(names).moveInto(name))
      return error;
    if (Error error = file.getSectionIndex(symbol, symbols, extensions).moveInto(home))
      return error;
    if (home >= starts.size() || !starts[home]) {
      places.push_back({.import = name});
      continue;
    }
    uint64_t address = symbol.st_value + (isLinked ? 0 : starts[home]);
    places.push_back({address});
    if (symbol.st_size == 0)
      continue;
    image.addresses[name] = address;
    image.borders.insert({address, address + symbol.st_size});
    // Of several names for one place, the order of the table must not choose.
    Symbol own{name, symbol.st_size, symbol.getBinding() == STB_LOCAL};
    Symbol &kept = image.symbols.try_emplace(address, own).first->second;
    if (std::tie(kept.size, own.isLocal, own.name) < std::tie(own.size, kept.isLocal, kept.name))
      kept = own;
  }
  return Error::success();
}

Error Image::Loader::addRelocations(const File::Elf_Shdr &table) {
  if (!isLinked && (table.sh_info >= starts.size() || !starts[table.sh_info]))
    return Error::success();
  // A linked object may have kept the relocations that its link has applied.
  if (isLinked && !(table.sh_flags & SHF_ALLOC))
    return Error::success();
  Expected<File::Elf_Rela_Range> relocations = file.relas(table);
  if (!relocations)
    return relocations.takeError();
  const std::vector<Pointer> &places = tables[table.sh_link];
  for (const File::Elf_Rela &relocation : *relocations) {
    if (relocation.getSymbol(false) >= places.size())
      return makeError("a relocation has no symbol");
    Pointer pointer = places[relocation.getSymbol(false)];
    pointer.address += relocation.r_addend;
    image.pointers[relocation.r_offset + (isLinked ? 0 : starts[table.sh_info])] = pointer;
  }
  return Error::success();
}

void Image::Loader::addFunction(uint64_t start, uint64_t size) {
  Item &item = image.items[start] = image.readItem(start, size);
  StringRef code = image.read(start, size);
  for (uint64_t at = 0; at + wordSize <= code.size(); at += wordSize) {
    std::optional<uint32_t> first =
        readsProgramCounter(support::endian::read32le(&code.data()[at]));
    std::optional<Distance> distance =
        first ? findDistance(code, at + wordSize, *first) : std::nullopt;
    item.isObscure |= first && !distance;
    if (!distance)
      continue;
    auto [base, low, high] = *distance;
    auto [entry, isResolved] = item.pointers.try_emplace(low);
    Pointer &pointer = entry->second;
    if (isResolved)
      pointer.address = start + base + support::endian::read32le(code.data() + low) +
                        (uint64_t{support::endian::read32le(code.data() + high)} << 32);
    else
      pointer.address -= low - base;
    // The instructions show whether they load from the GOT, and its slots are in any order.
    if (const auto *section = holderOf(image.sections, pointer.address);
        isResolved && section && section->second.name == ".got") {
      auto slot = image.pointers.find(pointer.address);
      if (slot != image.pointers.end())
        pointer = slot->second;
    }
    item.pointers.erase(high);
    for (uint64_t half : {low, high})
      item.bytes.replace(half, wordSize, wordSize, '\0');
    at = high;
  }
}

Error Image::Loader::load() {
  // Gaps keep the end of one section from being the start of the next.
  constexpr uint64_t gap = 4096;
  uint64_t next = gap;
  for (const File::Elf_Shdr &header : headers) {
    bool isLoaded = header.sh_flags & SHF_ALLOC && header.sh_size > 0;
    starts.push_back(!isLoaded ? 0 : isLinked ? uint64_t{header.sh_addr} : next);
    if (!isLoaded)
      continue;
    next += alignTo(header.sh_size, gap) + gap;
    if (Error error = addSection(header, starts.back()))
      return error;
  }
  for (auto [number, header] : enumerate(headers))
    if (header.sh_type == SHT_SYMTAB || header.sh_type == SHT_DYNSYM)
      if (Error error = addSymbols(header, tables[number]))
        return error;
  for (const File::Elf_Shdr &header : headers)
    if (Error error = header.sh_type == SHT_RELA ? addRelocations(header) : Error::success())
      return error;

  for (const auto &[address, symbol] : image.symbols)
    if (image.isInCode(address))
      addFunction(address, symbol.size);
  for (const auto &[place, pointer] : image.pointers)
    if (pointer.import.empty() && !image.isInCode(place))
      image.borders.insert(pointer.address);
  for (const Item &function : make_second_range(image.items))
    for (const Pointer &pointer : make_second_range(function.pointers))
      if (pointer.import.empty())
        image.borders.insert(pointer.address);
  return Error::success();
}

Expected<Image> Image::load(StringRef bytes) {
  Expected<File> file = File::create(bytes);
  Expected<File::Elf_Shdr_Range> headers = file ? file->sections() : file.takeError();
  if (!headers)
    return headers.takeError();
  Image image;
  if (Error error = Loader(image, *file, *headers).load())
    return error;
  return image;
}

std::optional<uint64_t> Image::addressOf(StringRef symbol) const {
  auto found = addresses.find(symbol);
  return found == addresses.end() ? std::nullopt : std::optional(found->second);
}

StringRef Image::read(uint64_t address, uint64_t size) const {
  const auto *section = holderOf(sections, address);
  return section ? section->second.contents.substr(address - section->first, size) : "";
}

uint64_t Image::entryOf(uint64_t descriptor) const {
  if (auto pointer = pointers.find(descriptor + entryInDescriptor); pointer != pointers.end())
    return pointer->second.address - entryInDescriptor;
  StringRef distance = read(descriptor + entryInDescriptor, sizeof descriptor);
  return distance.size() < sizeof descriptor
             ? 0
             : descriptor + support::endian::read64le(distance.data());
}

std::map<StringRef, uint64_t> Image::exportedTables() const {
  std::map<StringRef, uint64_t> tables;
  for (uint64_t place : make_first_range(pointers))
    if (const auto *symbol = holderOf(symbols, place))
      if (const auto &[address, own] = *symbol;
          !own.isLocal && !own.name.ends_with(".kd") && !isInCode(place))
        tables[own.name] = address;
  return tables;
}

bool Image::isInCode(uint64_t address) const {
  const auto *section = holderOf(sections, address);
  return section && section->second.flags & SHF_EXECINSTR;
}

Image::Item Image::readItem(uint64_t start, uint64_t size) const {
  Item item{.start = start, .size = size, .bytes = read(start, size).str()};
  if (auto symbol = symbols.find(start); symbol != symbols.end())
    item.name = symbol->second.name;
  for (auto next = pointers.lower_bound(start);
       next != pointers.end() && next->first - start < size; ++next)
    item.pointers[next->first - start] = next->second;
  return item;
}

const Image::Item &Image::itemAt(uint64_t address) {
  const auto *symbol = holderOf(symbols, address);
  uint64_t start = symbol ? symbol->first : address;
  auto [entry, isNew] = items.try_emplace(start);
  Item &item = entry->second;
  if (!isNew)
    return item;
  const auto *home = holderOf(sections, start);
  if (!home || (!symbol && isInCode(start)))
    return item = {.start = start, .isObscure = true};

  item = readItem(start, symbol ? symbol->second.size : *borders.upper_bound(start) - start);
  item.mayEndSooner = !symbol;
  // Only the loader writes to .data.rel.ro.
  bool isMutable = home->second.flags & SHF_WRITE && !home->second.name.starts_with(".data.rel.ro");
  item.nameMatters = symbol && (isMutable || !symbol->second.isLocal);
  item.isObscure = !symbol && isMutable;
  return item;
}

} // namespace kerf
