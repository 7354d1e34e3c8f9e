// bazel-remote takes only an ActionResult under /ac/, and may add fields to it. So a parcel is such
// a protocol buffer, whose field `stdout_raw` has:
//
//   "kerf-remote 1\n"   the SHA-256 of KEY and the rest   the size of RECORD   RECORD, in zstd

#include "store/Parcel.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Compression.h"
#include "llvm/Support/DataExtractor.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"
#include "llvm/Support/SHA256.h"

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral parcelHeader = "kerf-remote 1\n";
constexpr size_t checksumBytes = 32, sizeBytes = 8;
/// An empty field takes more memory than it takes bytes, and no step has nearly so many.
constexpr size_t mostFields = 1024;
/// A tag is a field's number, and then three bits for its type.
constexpr uint64_t numberType = 0, bytesType = 2, contentsTag = 5 << 3 | bytesType;

std::string parcelChecksum(StringRef digest, StringRef rest) {
  SHA256 hash;
  hash.update(digest);
  hash.update(rest);
  return toStringRef(hash.final()).str();
}

/// Returns an empty string if the message lacks the field, or is damaged before it.
StringRef findContents(StringRef message) {
  DataExtractor fields(message, /*IsLittleEndian=*/true, /*AddressSize=*/8);
  DataExtractor::Cursor at(0);
  StringRef contents;
  for (uint64_t tag = 0;
       at && tag != contentsTag && is_contained({numberType, bytesType}, tag & 7);) {
    tag = fields.getULEB128(at);
    uint64_t value = fields.getULEB128(at);
    StringRef bytes = (tag & 7) == bytesType ? fields.getBytes(at, value) : "";
    contents = tag == contentsTag ? bytes : "";
  }
  consumeError(at.takeError());
  return contents;
}

} // namespace

std::string wrapParcel(StringRef digest, StringRef packed) {
  SmallVector<uint8_t, 0> compressed;
  compression::zstd::compress(arrayRefFromStringRef(packed), compressed, /*Level=*/3);
  std::string rest(sizeBytes, '\0'), parcel;
  support::endian::write64le(rest.data(), packed.size());
  rest += toStringRef(compressed);

  raw_string_ostream stream(parcel);
  encodeULEB128(contentsTag, stream);
  encodeULEB128(parcelHeader.size() + checksumBytes + rest.size(), stream);
  stream << parcelHeader << parcelChecksum(digest, rest) << rest;
  return parcel;
}

std::optional<Record> openParcel(StringRef digest, StringRef parcel, uint64_t &room) {
  StringRef contents = findContents(parcel);
  if (!contents.consume_front(parcelHeader) || contents.size() < checksumBytes + sizeBytes)
    return std::nullopt;
  StringRef rest = contents.drop_front(checksumBytes);
  uint64_t size = support::endian::read64le(rest.data());
  if (size > std::min(room, mostBytesOfParcel) ||
      !contents.starts_with(parcelChecksum(digest, rest)))
    return std::nullopt;
  room -= size;

  SmallVector<uint8_t, 0> packed;
  if (errorToBool(compression::zstd::decompress(arrayRefFromStringRef(rest.drop_front(sizeBytes)),
                                                packed, size)) ||
      packed.size() != size)
    return std::nullopt;
  Record record;
  for (StringRef bytes = toStringRef(packed); !bytes.empty();) {
    std::optional<StringRef> field = takeField(bytes);
    if (!field || record.size() == mostFields)
      return std::nullopt;
    record.emplace_back(*field);
  }
  return record;
}

} // namespace kerf
