// The object is edited in place. A section that goes is only marked as unused, and so is a symbol,
// so nothing has to be renumbered.

#include "toolchain/Gauges.h"
#include "toolchain/Scaffolding.h"

#include "llvm/Object/ELF.h"

using namespace llvm;
using namespace llvm::ELF;

namespace kerf {
namespace {

using File = object::ELFFile<object::ELF64LE>;
using Section = File::Elf_Shdr;

/// `File` reads the buffer that is being edited, and hands out only constant views of it.
template <class Entry> Entry &editable(const Entry &entry) { return const_cast<Entry &>(entry); }

class Remover {
public:
  Remover(const File &file, File::Elf_Shdr_Range sections) : file(file), sections(sections) {}

  Error remove(const StringSet<> &exported);

private:
  Error readSymbols();
  Error findScaffolding();
  Error followRelocations(const Section &list);
  bool isScaffolding(const Section *section) const {
    return section && going[section - sections.begin()];
  }
  bool isGauge(const File::Elf_Sym &symbol) const {
    return names.substr(symbol.st_name).starts_with(gaugePrefix);
  }

  const File &file;
  File::Elf_Shdr_Range sections;
  File::Elf_Sym_Range symbols;
  StringRef names;
  std::vector<bool> going;
  /// These two are indexed by symbol.
  std::vector<const Section *> homes;
  std::vector<bool> referred;
};

Error Remover::readSymbols() {
  auto withType = [&](uint32_t type) {
    return find_if(sections, [&](const Section &section) { return section.sh_type == type; });
  };
  const Section *table = withType(SHT_SYMTAB), *extensions = withType(SHT_SYMTAB_SHNDX);
  if (table == sections.end())
    return makeError("it has no symbols");
  ArrayRef<File::Elf_Word> highIndices;
  if (extensions != sections.end())
    if (Error error = file.getSHNDXTable(*extensions).moveInto(highIndices))
      return error;
  if (Error error = file.symbols(table).moveInto(symbols))
    return error;
  for (const File::Elf_Sym &symbol : symbols)
    if (Error error = file.getSection(symbol, symbols, highIndices).moveInto(homes.emplace_back()))
      return error;
  referred.resize(symbols.size());
  return file.getStringTableForSymtab(*table).moveInto(names);
}

Error Remover::findScaffolding() {
  for (const Section &section : sections) {
    Expected<StringRef> name = file.getSectionName(section);
    if (!name)
      return name.takeError();
    going.push_back(section.sh_type != SHT_RELA && name->ends_with(scaffoldingSuffix));
  }
  for (auto [number, section] : enumerate(sections))
    if ((section.sh_flags & SHF_LINK_ORDER) && section.sh_link < going.size() &&
        going[section.sh_link])
      going[number] = true;
  return Error::success();
}

Error Remover::followRelocations(const Section &list) {
  Expected<File::Elf_Rela_Range> relocations = file.relas(list);
  if (!relocations)
    return relocations.takeError();
  const Section &patched = sections[list.sh_info];
  bool onlyDescribes =
      !(patched.sh_flags & SHF_ALLOC) || cantFail(file.getSectionName(patched)) == ".eh_frame";
  for (const File::Elf_Rela &relocation : *relocations) {
    uint32_t number = relocation.getSymbol(/*isMips64EL=*/false);
    if (number >= symbols.size())
      return makeError("a relocation has no symbol");
    // A gauge's descriptor shares its section with those of real kernels, and stays as dead bytes.
    if (isGauge(symbols[number])) {
      editable(relocation).setSymbolAndType(0, R_AMDGPU_NONE, /*IsMips64EL=*/false);
      continue;
    }
    referred[number] = true;
    if (!isScaffolding(homes[number]) || symbols[number].getBinding() != STB_LOCAL)
      continue;
    if (!onlyDescribes)
      return makeError("its code refers to a stand-in by address, and not by name");
    // A frame's description then points nowhere, like that of a function which a linker drops.
    editable(relocation).setSymbol(0, /*IsMips64EL=*/false);
    editable(relocation).r_addend = 0;
  }
  return Error::success();
}

Error Remover::remove(const StringSet<> &exported) {
  if (Error error = readSymbols())
    return error;
  if (Error error = findScaffolding())
    return error;
  for (auto [number, section] : enumerate(sections)) {
    if (section.sh_type != SHT_RELA)
      continue;
    if (section.sh_info >= going.size() || going[section.sh_info])
      going[number] = true;
    else if (Error error = followRelocations(section))
      return error;
  }

  for (auto [symbol, home, isReferred] : zip_equal(symbols, homes, referred)) {
    Expected<StringRef> name = symbol.getName(names);
    if (!name)
      return name.takeError();
    File::Elf_Sym &edited = editable(symbol);
    if (isScaffolding(home) && isReferred && symbol.getBinding() != STB_LOCAL) {
      edited.setBindingAndType(STB_GLOBAL, STT_NOTYPE);
      edited.st_shndx = SHN_UNDEF;
      edited.st_value = 0;
      edited.st_size = 0;
    } else if (isScaffolding(home) || isGauge(symbol) ||
               (!home && !isReferred && name->starts_with("kerf."))) {
      edited = symbols.front();
    } else if (home && exported.contains(*name)) {
      edited.setBinding(STB_GLOBAL);
      edited.setVisibility(STV_HIDDEN);
    }
  }
  for (auto [section, goes] : zip_equal(sections, going)) {
    if (goes) {
      editable(section).sh_type = SHT_NULL;
      editable(section).sh_flags = 0;
    }
  }
  return Error::success();
}

Error edit(StringRef object, const StringSet<> &exported) {
  Expected<File> file = File::create(object);
  if (!file)
    return file.takeError();
  Expected<File::Elf_Shdr_Range> sections = file->sections();
  if (!sections)
    return sections.takeError();
  return Remover(*file, *sections).remove(exported);
}

} // namespace

Error removeScaffolding(std::string &object, const StringSet<> &exported) {
  if (Error error = edit(object, exported))
    return makeError("kerf cannot use lld's object: " + toString(std::move(error)));
  return Error::success();
}

} // namespace kerf
