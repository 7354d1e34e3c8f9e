#include "link/Visibility.h"

#include "settings/Counters.h"

#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/Bitcode/LLVMBitCodes.h"
#include "llvm/Bitstream/BitstreamReader.h"
#include "llvm/Object/ELFObjectFile.h"

using namespace llvm;

namespace kerf {

/// Returns the place of the visibility among the fields of a global's record, or 0 for any other
/// record. Each starts with the place and length of its name. Bitcode stays readable for ever, so
/// a later LLVM can add fields only at the end.
static size_t placeOfVisibility(unsigned code) {
  switch (code) {
  case bitc::MODULE_CODE_GLOBALVAR:
    return 8;
  case bitc::MODULE_CODE_FUNCTION:
    return 9;
  case bitc::MODULE_CODE_ALIAS:
  case bitc::MODULE_CODE_IFUNC:
    return 6;
  default:
    return 0;
  }
}

/// Reads only the module's own records, which a fork or a later LLVM writes as kerf's does.
static Error readVisibilities(const BitcodeModule &module, Visibilities &visibilities) {
  BitstreamCursor cursor(module.getBuffer());
  for (bool isInModule = false;;) {
    BitstreamEntry entry{};
    if (Error error = cursor.advance().moveInto(entry))
      return error;
    if (entry.Kind == BitstreamEntry::SubBlock) {
      bool enters = !isInModule && entry.ID == bitc::MODULE_BLOCK_ID;
      isInModule |= enters;
      if (Error error = enters ? cursor.EnterSubBlock(entry.ID) : cursor.SkipBlock())
        return error;
      continue;
    }
    if (entry.Kind != BitstreamEntry::Record)
      return entry.Kind == BitstreamEntry::EndBlock ? Error::success() : makeError("it is damaged");

    SmallVector<uint64_t, 32> fields;
    Expected<unsigned> code = cursor.readRecord(entry.ID, fields);
    if (!code)
      return code.takeError();
    size_t place = placeOfVisibility(*code);
    if (place == 0 || place >= fields.size() || fields[place] == 0)
      continue;
    Visibility &known = visibilities[module.getStrtab().substr(fields[0], fields[1])];
    if (known != Visibility::Hidden)
      known = fields[place] == 1 ? Visibility::Hidden : Visibility::Protected;
  }
}

Error narrowVisibilities(MemoryBufferRef bitcode, Visibilities &visibilities) {
  Expected<std::vector<BitcodeModule>> modules = getBitcodeModuleList(bitcode);
  if (!modules)
    return decline(Counter::LinkInput,
                   bitcode.getBufferIdentifier() + ": " + toString(modules.takeError()));
  for (const BitcodeModule &module : *modules)
    if (Error error = readVisibilities(module, visibilities))
      return decline(Counter::LinkInput,
                     bitcode.getBufferIdentifier() + ": " + toString(std::move(error)));
  return Error::success();
}

Error checkVisibilities(MemoryBufferRef object, const Visibilities &visibilities) {
  auto file = object::ELF64LEObjectFile::create(object);
  if (!file)
    return decline(Counter::LinkInput, toString(file.takeError()));
  for (object::ELFSymbolRef symbol : file->symbols()) {
    StringRef name = expectedToOptional(symbol.getName()).value_or("");
    Visibility wanted = visibilities.lookup(name);
    unsigned own = symbol.getOther() & 3;
    bool isNarrowed = own == ELF::STV_DEFAULT
                          ? wanted != Visibility::Default
                          : own == ELF::STV_PROTECTED && wanted == Visibility::Hidden;
    bool isDefined =
        !(expectedToOptional(symbol.getFlags()).value_or(0) & object::SymbolRef::SF_Undefined);
    if (isNarrowed && isDefined && symbol.getBinding() != ELF::STB_LOCAL)
      return decline(Counter::LinkInput, "bitcode narrows the visibility of '" + name + "' in " +
                                             object.getBufferIdentifier());
  }
  return Error::success();
}

} // namespace kerf
