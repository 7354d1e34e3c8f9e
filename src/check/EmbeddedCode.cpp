// Each offload driver and each release has its own containers. All of them hold a code object as it
// is, or inside a compressed bundle or NVIDIA's fat binary, so only those headers have to be known.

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

/// This starts a 64-bit, little-endian ELF file.
constexpr StringLiteral codeObjectMagic = "\177ELF\2\1\1";
constexpr StringLiteral fatBinaryMagic = "\x50\xED\x55\xBA\1";
constexpr StringLiteral compressedMagic = "CCOB", zstdMagic = "\x28\xB5\x2F\xFD", zlibMagic = "x";

/// Returns the size of the code object that `rest` starts with, or 0 if it is none.
Expected<size_t> sizeOfCodeObject(StringRef rest) {
  using Elf = object::ELF64LE;
  Elf::Ehdr header{};
  if (rest.size() >= sizeof header)
    std::memcpy(&header, rest.data(), sizeof header);
  if (header.e_machine != ELF::EM_CUDA &&
      (header.e_machine != ELF::EM_AMDGPU ||
       header.e_ident[ELF::EI_OSABI] != ELF::ELFOSABI_AMDGPU_HSA))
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

Error decompress(compression::Format format, StringRef packed, SmallVectorImpl<uint8_t> &bytes,
                 size_t size) {
  if (const char *reason = compression::getReasonIfUnsupported(format))
    return makeError(reason);
  return compression::decompress(format, arrayRefFromStringRef(packed), bytes, size);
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
  if (Error error = decompress(format, payload, bundle, size))
    return error;
  return std::min<uint64_t>(whole, rest.size());
}

/// Decodes a block of LZ4, in which runs of plain bytes alternate with repeats of earlier ones.
Error decompressLz4(StringRef block, SmallVectorImpl<uint8_t> &bytes, size_t size) {
  DataExtractor data(block, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  uint64_t at = 0;
  auto lengthFrom = [&](size_t length) {
    for (bool goesOn = length == 15; goesOn;) {
      uint8_t more = data.getU8(&at);
      length += more;
      goesOn = more == UINT8_MAX;
    }
    return length;
  };
  while (data.isValidOffset(at) && bytes.size() < size) {
    uint8_t token = data.getU8(&at);
    size_t plain = lengthFrom(token >> 4);
    append_range(bytes, block.substr(at, plain));
    at += plain;
    size_t distance = data.getU16(&at);
    if (distance == 0 || distance > bytes.size())
      break;
    for (size_t left = lengthFrom(token & 15) + 4; left > 0; --left)
      bytes.push_back(uint8_t{bytes[bytes.size() - distance]});
  }
  return bytes.size() == size ? Error::success() : makeError("a compressed cubin is damaged");
}

/// Adds the cubins of the fat binary that `rest` starts with. Returns its size, or 0 if the magic
/// is there by chance.
Expected<size_t> unpackFatBinary(StringRef rest, std::vector<std::string> &found) {
  constexpr uint64_t headerSize = 16, cubinKind = 2, lz4Flag = 0x2000, zstdFlag = 0x8000;
  DataExtractor data(rest, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  auto field = [&](uint64_t at, unsigned bytes) { return data.getUnsigned(&at, bytes); };
  uint64_t end = headerSize + field(8, 8);
  if (field(6, 2) != headerSize || end > rest.size())
    return 0;
  for (uint64_t at = headerSize; at < end;) {
    uint64_t start = at + field(at + 4, 4), size = field(at + 8, 8), flags = field(at + 40, 8);
    if (start == at || start > end || size > end - start)
      return makeError("a fat binary is damaged");
    StringRef packed = rest.substr(start, field(at + 16, 4));
    SmallVector<uint8_t, 0> cubin;
    if (field(at, 2) == cubinKind) {
      if (Error error = flags & lz4Flag    ? decompressLz4(packed, cubin, field(at + 56, 8))
                        : flags & zstdFlag ? decompress(compression::Format::Zstd, packed, cubin,
                                                        field(at + 56, 8))
                                           : Error::success())
        return error;
      found.emplace_back(cubin.empty() ? rest.substr(start, size) : toStringRef(cubin));
    }
    at = start + size;
  }
  return end;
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
    if (variable.getSection().ends_with("fatbin") && variable.hasInitializer())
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
    } else if (rest.starts_with(fatBinaryMagic)) {
      if (Error error = unpackFatBinary(rest, found).moveInto(size))
        return error;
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
