// Each offload driver and each release has its own containers. All of them hold a code object as it
// is, or inside a compressed bundle, so only the headers of those two have to be known.

#include "check/EmbeddedCode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"

using namespace llvm;

namespace kerf {
namespace {

/// This starts a 64-bit, little-endian ELF file for HSA.
constexpr StringLiteral codeObjectMagic = "\177ELF\2\1\1\100";
constexpr StringLiteral compressedMagic = "CCOB", zstdMagic = "\x28\xB5\x2F\xFD", zlibMagic = "x";

/// Returns the size of the code object that `rest` starts with, or 0 if it is none.
Expected<size_t> sizeOfCodeObject(StringRef rest) {
  using Elf = object::ELF64LE;
  Elf::Ehdr header{};
  if (rest.size() >= sizeof header)
    std::memcpy(&header, rest.data(), sizeof header);
  if (header.e_machine != ELF::EM_AMDGPU)
    return 0;
  uint64_t size = sizeof header, count = std::max<uint64_t>(header.e_shnum, 1);
  for (uint64_t number = 0; number < count; ++number) {
    Elf::Shdr section{};
    uint64_t start = header.e_shoff + number * sizeof section;
    if (start > rest.size() || rest.size() - start < sizeof section)
      return makeError("a code object is cut short");
    std::memcpy(&section, rest.data() + start, sizeof section);
    size = std::max(size, start + sizeof section);
    // The first section has the count if that is too large for the header.
    if (number == 0 && header.e_shnum == 0)
      count = section.sh_size;
    else if (section.sh_type != ELF::SHT_NOBITS)
      size = std::max<uint64_t>(size, section.sh_offset + section.sh_size);
  }
  return std::min<uint64_t>(size, rest.size());
}

/// zstd refuses any bytes after its frame. The layout is that of RFC 8878.
StringRef firstZstdFrame(StringRef bytes) {
  DataExtractor data(bytes, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t at = zstdMagic.size();
  unsigned flags = data.getU8(&at);
  bool hasWindow = !(flags & 32), hasChecksum = flags & 4;
  at += hasWindow + ((1U << (flags & 3)) >> 1) + (flags >> 6 ? 1U << (flags >> 6) : !hasWindow);
  for (bool isLast = false; !isLast && data.isValidOffsetForDataOfSize(at, 3);) {
    uint32_t block = data.getU24(&at);
    bool repeatsOneByte = (block >> 1 & 3) == 1;
    isLast = block & 1;
    at += repeatsOneByte ? 1 : block >> 3;
  }
  return bytes.take_front(at + (hasChecksum ? 4 : 0));
}

/// Decompresses the bundle that `rest` starts with. Returns how many bytes are known to be its own,
/// which is 0 if the magic is there by chance.
Expected<size_t> decompressBundle(StringRef rest, SmallVectorImpl<uint8_t> &bundle) {
  DataExtractor data(rest, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t at = compressedMagic.size();
  unsigned version = data.getU16(&at), method = data.getU16(&at), width = version < 3 ? 4 : 8;
  if (version == 0 || version > UINT8_MAX || method > 1)
    return 0;
  if (version > 3)
    return makeError("kerf does not know compressed bundles of version " + Twine(version));
  // From version 2, the size of the whole comes before the uncompressed size. A hash follows.
  uint64_t whole = version > 1 ? data.getUnsigned(&at, width) : 0;
  uint64_t size = data.getUnsigned(&at, width);
  at += sizeof(uint64_t);
  StringRef payload = rest.substr(at);
  auto format = method ? compression::Format::Zstd : compression::Format::Zlib;
  if (!payload.starts_with(method ? zstdMagic : zlibMagic))
    return 0;
  if (method) {
    payload = firstZstdFrame(payload);
    whole = at + payload.size();
  }
  if (const char *reason = compression::getReasonIfUnsupported(format))
    return makeError(reason);
  if (Error error = compression::decompress(format, arrayRefFromStringRef(payload), bundle, size))
    return error;
  return std::min<uint64_t>(whole, rest.size());
}

/// Bitcode does not keep a constant's bytes as they are.
Expected<std::string> fatBinariesOfBitcode(StringRef file) {
  LLVMContext context;
  Expected<std::unique_ptr<Module>> module =
      getLazyBitcodeModule({file, ""}, context, /*ShouldLazyLoadMetadata=*/true);
  if (!module)
    return module.takeError();
  std::string bytes;
  for (const GlobalVariable &variable : (*module)->globals())
    if (variable.getSection() == ".hip_fatbin" && variable.hasInitializer())
      if (const auto *array = dyn_cast<ConstantDataSequential>(variable.getInitializer()))
        bytes += array->getRawDataValues();
  return bytes;
}

Error collect(StringRef bytes, bool mayBeCompressed, std::vector<std::string> &found) {
  for (size_t at = 0; at < bytes.size();) {
    StringRef rest = bytes.drop_front(at);
    size_t size = 0;
    if (rest.starts_with(codeObjectMagic)) {
      if (Error error = sizeOfCodeObject(rest).moveInto(size))
        return error;
      if (size)
        found.emplace_back(rest.take_front(size));
    } else if (mayBeCompressed && rest.starts_with(compressedMagic)) {
      SmallVector<uint8_t, 0> bundle;
      if (Error error = decompressBundle(rest, bundle).moveInto(size))
        return error;
      if (Error error = collect(toStringRef(bundle), /*mayBeCompressed=*/false, found))
        return error;
    }
    at += std::max<size_t>(size, 1);
  }
  return Error::success();
}

} // namespace

Expected<std::vector<std::string>> findCodeObjects(StringRef file) {
  std::string unpacked;
  if (file.starts_with("BC\xC0\xDE")) {
    if (Error error = fatBinariesOfBitcode(file).moveInto(unpacked))
      return error;
    file = unpacked;
  }
  std::vector<std::string> found;
  if (Error error = collect(file, /*mayBeCompressed=*/true, found))
    return error;
  return found;
}

} // namespace kerf
