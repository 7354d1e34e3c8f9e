// Each piece has its own copy of a helper that is not inlined, and its kernels' resources were
// counted from that copy. So one copy can stand for another only if the two have the same bytes,
// and call functions for which the same holds:
//
//   kernel a -> mid -> leaf          kernel a -> mid -> leaf
//   kernel b -> mid -> leaf    =>    kernel b ---^
//
// Copies are known by their name, which is the program's. Two functions of the program therefore
// never get one address, however alike they are.

#include "target/amdgpu/FoldCopies.h"

#include "target/amdgpu/Padding.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include <map>
#include <numeric>
#include <optional>

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using Relocation = ElfWriter::Relocation;
using Section = ElfWriter::Section;

constexpr uint64_t wordSize = sizeof nop;
/// From LLVM 23 on, this section has an entry for each function.
constexpr StringLiteral unwindTable = ".eh_frame";

/// Returns whether the word is `s_getpc_b64`, as gfx9, gfx10 or a later processor encodes it.
bool readsProgramCounter(const char *word) {
  constexpr uint32_t destination = 0x7F0000;
  return is_contained({0xBE801C00U, 0xBE801F00U, 0xBE804700U},
                      support::endian::read32le(word) & ~destination);
}

/// Returns by how much the addend exceeds the place that is meant. Code counts a distance from the
/// end of its `s_getpc_b64`, and a kernel's descriptor from its own start.
std::optional<uint64_t> biasOf(const Section &patched, const Relocation &relocation) {
  constexpr uint64_t entryInDescriptor = 16, mostBias = 64;
  if (!(patched.flags & SHF_EXECINSTR))
    return relocation.type == R_AMDGPU_REL64 ? entryInDescriptor : 0;
  if (is_contained({R_AMDGPU_ABS32_LO, R_AMDGPU_ABS32_HI, R_AMDGPU_ABS64}, relocation.type))
    return 0;
  for (uint64_t bias = 0; bias < std::min(relocation.offset, mostBias); bias += wordSize)
    if (readsProgramCounter(&patched.contents[relocation.offset - bias - wordSize]))
      return bias;
  return std::nullopt;
}

/// The bytes from `start` to `end` leave their section.
struct Gap {
  uint64_t start, end, bytesGoneBefore;
};

uint64_t offsetAfterClosing(ArrayRef<Gap> gaps, uint64_t offset) {
  const Gap *next = partition_point(gaps, [&](const Gap &gap) { return gap.end <= offset; });
  if (next == gaps.begin())
    return offset;
  const Gap &last = *std::prev(next);
  return offset - last.bytesGoneBefore - (last.end - last.start);
}

bool isInCode(const ElfWriter &object, const ElfWriter::Symbol &symbol) {
  return ElfWriter::isSection(symbol.section) &&
         object.sections[symbol.section].flags & SHF_EXECINSTR;
}

/// The linker may give an exported name to another function. So a relocation that means this very
/// code follows a local anchor at its start. Returns the number of the first anchor.
uint32_t addAnchors(ElfWriter &object) {
  uint32_t count = object.symbols.size();
  for (uint32_t id : seq(count))
    if (const ElfWriter::Symbol &symbol = object.symbols[id];
        isInCode(object, symbol) && symbol.binding != STB_LOCAL)
      object.symbols.push_back({.section = symbol.section, .value = symbol.value});
  return count;
}

class Folder {
public:
  explicit Folder(ElfWriter &object);

  void nameTargets();
  void chooseSubstitutes();
  void removeCode(uint32_t number);
  void removeSymbols();

private:
  bool isDropped(uint32_t symbol) const { return substitutes[symbol] != symbol; }
  std::optional<uint32_t> functionAt(uint32_t section, uint64_t offset) const;
  ArrayRef<Relocation> relocationsIn(const ElfWriter::Symbol &function) const;
  std::vector<uint32_t> findCopies() const;
  std::vector<Gap> findGaps(uint32_t section) const;

  ElfWriter &object;
  uint32_t firstAnchor;
  /// These are the symbols in each section of code, by their offsets.
  std::vector<std::vector<uint32_t>> residents;
  /// Nothing in a fixed section may move. A pinned function may move, but must stay.
  std::vector<bool> isFixed, isPinned;
  /// This gives each symbol the one that stands for it, which is itself unless it is dropped.
  std::vector<uint32_t> substitutes;
};

Folder::Folder(ElfWriter &object)
    : object(object), firstAnchor(addAnchors(object)), residents(object.sections.size()),
      isFixed(object.sections.size()), isPinned(object.symbols.size()),
      substitutes(object.symbols.size()) {
  std::iota(substitutes.begin(), substitutes.end(), 0);
  for (auto [number, symbol] : enumerate(object.symbols))
    if (isInCode(object, symbol) && symbol.type != STT_SECTION)
      residents[symbol.section].push_back(number);
  for (std::vector<uint32_t> &symbols : residents) {
    std::ranges::stable_sort(symbols, {}, [&](uint32_t id) { return object.symbols[id].value; });
    // An alias or a label would be left without its code.
    for (auto [first, second] : zip(symbols, ArrayRef(symbols).drop_front(!symbols.empty())))
      if (object.symbols[second].value <
          object.symbols[first].value + std::max<uint64_t>(object.symbols[first].size, 1))
        isPinned[first] = isPinned[second] = true;
  }
  for (Section &section : object.sections)
    if (section.flags & SHF_EXECINSTR)
      std::ranges::stable_sort(section.relocations, {}, &Relocation::offset);
}

std::optional<uint32_t> Folder::functionAt(uint32_t section, uint64_t offset) const {
  auto found = partition_point(residents[section],
                               [&](uint32_t id) { return object.symbols[id].value < offset; });
  for (; found != residents[section].end() && object.symbols[*found].value == offset; ++found)
    if (object.symbols[*found].binding == STB_LOCAL)
      return *found;
  return std::nullopt;
}

/// The assembler reaches a local function through its section's symbol. This has such a relocation
/// name the function itself, so that it can be compared and follows the function.
void Folder::nameTargets() {
  for (Section &patched : object.sections) {
    for (Relocation &relocation : patched.relocations) {
      const ElfWriter::Symbol &target = object.symbols[relocation.symbol];
      uint32_t home = target.section;
      if (!isInCode(object, target))
        continue;
      // Line tables and ranges state the distances between functions without any relocation, so
      // code that has debug info stays as it is.
      if (!(patched.flags & SHF_ALLOC))
        isFixed[home] = true;
      if (target.type == STT_SECTION && !isFixed[home]) {
        std::optional<uint64_t> bias = biasOf(patched, relocation);
        if (auto function = bias ? functionAt(home, relocation.addend - *bias) : std::nullopt)
          relocation = {relocation.offset, *function, relocation.type, static_cast<int64_t>(*bias)};
        else
          isFixed[home] = true;
      }
      // Data names a kernel, or a function that it has the address of.
      if (!(patched.flags & SHF_EXECINSTR) && patched.name != unwindTable)
        isPinned[relocation.symbol] = true;
    }
  }
}

ArrayRef<Relocation> Folder::relocationsIn(const ElfWriter::Symbol &function) const {
  ArrayRef<Relocation> all = object.sections[function.section].relocations;
  auto firstFrom = [&](uint64_t offset) {
    return std::ranges::lower_bound(all, offset, {}, &Relocation::offset);
  };
  return {firstFrom(function.value), firstFrom(function.value + function.size)};
}

/// Returns the functions that may be copies. Each piece numbers its unnamed ones from the start.
std::vector<uint32_t> Folder::findCopies() const {
  std::vector<uint32_t> copies;
  for (auto [section, symbols] : enumerate(residents))
    for (uint32_t id : symbols)
      if (const ElfWriter::Symbol &symbol = object.symbols[id];
          symbol.type == STT_FUNC && symbol.binding == STB_LOCAL && symbol.size > 0 &&
          !isFixed[section] && !isPinned[id] && !symbol.name.starts_with("__unnamed_"))
        copies.push_back(id);
  return copies;
}

/// Copies with the same bytes start as one class, which is divided until all its members refer to
/// the same classes. In that direction the copies of a recursive function stay together too.
void Folder::chooseSubstitutes() {
  std::vector<uint32_t> copies = findCopies();
  std::map<std::tuple<uint32_t, StringRef, StringRef>, uint32_t> firstWithBytes;
  for (uint32_t id : copies) {
    const ElfWriter::Symbol &copy = object.symbols[id];
    StringRef bytes =
        StringRef(object.sections[copy.section].contents).substr(copy.value, copy.size);
    substitutes[id] =
        firstWithBytes.try_emplace({copy.section, copy.name, bytes}, id).first->second;
  }
  for (std::vector<uint32_t> before; before != substitutes;) {
    before = substitutes;
    std::map<std::vector<uint64_t>, uint32_t> firstWithReferences;
    for (uint32_t id : copies) {
      const ElfWriter::Symbol &copy = object.symbols[id];
      std::vector<uint64_t> key = {before[id]};
      for (const Relocation &relocation : relocationsIn(copy))
        key.insert(key.end(),
                   {relocation.offset - copy.value, relocation.type, before[relocation.symbol],
                    static_cast<uint64_t>(relocation.addend)});
      substitutes[id] = firstWithReferences.try_emplace(std::move(key), id).first->second;
    }
  }
}

/// Returns the runs of dropped functions, with the padding around them.
std::vector<Gap> Folder::findGaps(uint32_t section) const {
  const std::string &code = object.sections[section].contents;
  std::vector<Gap> gaps;
  uint64_t endOfKept = 0;
  for (uint32_t id : residents[section]) {
    const ElfWriter::Symbol &symbol = object.symbols[id];
    uint64_t start = symbol.value, end = start + symbol.size;
    uint64_t floor = std::max(endOfKept, gaps.empty() ? 0 : gaps.back().end);
    while (start >= floor + wordSize && isPadding(&code[start - wordSize]))
      start -= wordSize;
    if (!gaps.empty() && gaps.back().end == start && start >= endOfKept)
      gaps.back().end = isDropped(id) ? end : symbol.value;
    else if (isDropped(id))
      gaps.push_back({start, end, 0});
    if (!isDropped(id))
      endOfKept = std::max(endOfKept, end);
  }
  return gaps;
}

void Folder::removeCode(uint32_t number) {
  std::vector<Gap> gaps = findGaps(number);
  if (gaps.empty())
    return;
  Section &section = object.sections[number];
  erase_if(section.relocations, [&](const Relocation &relocation) {
    auto gap = partition_point(gaps, [&](const Gap &gap) { return gap.end <= relocation.offset; });
    return gap != gaps.end() && gap->start <= relocation.offset;
  });

  std::string code;
  uint64_t copied = 0;
  for (Gap &gap : gaps) {
    code.append(section.contents, copied, gap.start - copied);
    // Code moves by a multiple of the section's alignment, which is that of its kernels and loops.
    for (; (gap.end - gap.start) % section.alignment >= wordSize; gap.start += wordSize) {
      code.append(wordSize, '\0');
      support::endian::write32le(&code[code.size() - wordSize], nop);
    }
    gap.bytesGoneBefore = gap.start - code.size();
    copied = gap.end;
  }
  section.contents = code.append(section.contents, copied);
  section.size = section.contents.size();
  for (Relocation &relocation : section.relocations)
    relocation.offset = offsetAfterClosing(gaps, relocation.offset);
  for (uint32_t id : residents[number])
    object.symbols[id].value = offsetAfterClosing(gaps, object.symbols[id].value);
}

void Folder::removeSymbols() {
  for (Section &section : object.sections) {
    for (Relocation &relocation : section.relocations) {
      if (relocation.symbol >= firstAnchor) {
        const ElfWriter::Symbol &anchor = object.symbols[relocation.symbol];
        relocation.symbol = object.sections[anchor.section].symbol;
        relocation.addend += static_cast<int64_t>(anchor.value);
      }
    }
  }
  object.symbols.resize(firstAnchor);

  std::vector<ElfWriter::Symbol> kept;
  std::vector<uint32_t> places(object.symbols.size());
  for (auto [id, symbol] : enumerate(object.symbols)) {
    if (!isDropped(id)) {
      places[id] = kept.size();
      kept.push_back(std::move(symbol));
    }
  }
  object.symbols = std::move(kept);
  for (Section &section : object.sections) {
    section.symbol = places[section.symbol];
    // lld leaves out an entry that has no relocation.
    if (section.name == unwindTable)
      erase_if(section.relocations, [&](const Relocation &use) { return isDropped(use.symbol); });
    for (Relocation &relocation : section.relocations)
      relocation.symbol = places[substitutes[relocation.symbol]];
  }
}

} // namespace

void foldCopies(ElfWriter &object) {
  Folder folder(object);
  folder.nameTargets();
  folder.chooseSubstitutes();
  for (uint32_t section : seq<uint32_t>(object.sections.size()))
    folder.removeCode(section);
  folder.removeSymbols();
}

} // namespace kerf
