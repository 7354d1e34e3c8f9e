#include "sycl/PropertySet.h"

#include "llvm/ADT/Twine.h"
#include "llvm/Support/Endian.h"

using namespace llvm;

namespace kerf::sycl {

/// The encoding has Base64's alphabet, but not its bit order. The bytes are one little-endian
/// number, written from its lowest six bits up, with no padding.
static std::string encode(StringRef bytes) {
  constexpr StringLiteral alphabet =
      "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  std::string text;
  unsigned pending = 0, count = 0;
  for (uint8_t byte : bytes.bytes()) {
    pending |= byte << count;
    for (count += 8; count >= 6; count -= 6, pending >>= 6)
      text += alphabet[pending & 63];
  }
  if (count)
    text += alphabet[pending];
  return text;
}

void PropertySet::setNumber(const Twine &key, uint32_t value) {
  values[key.str()] = "1|" + std::to_string(value);
}

void PropertySet::setEncoded(const Twine &key, uint64_t bits, StringRef bytes) {
  std::string stream(sizeof bits, '\0');
  support::endian::write64le(stream.data(), bits);
  values[key.str()] = "2|" + encode(stream += bytes);
}

void PropertySet::setBytes(const Twine &key, StringRef bytes) {
  setEncoded(key, 8 * bytes.size(), bytes);
}

void PropertySet::setBits(const Twine &key, ArrayRef<bool> bits) {
  std::string bytes((bits.size() + 7) / 8, '\0');
  for (auto [position, bit] : enumerate(bits))
    bytes[position / 8] = static_cast<char>(bytes[position / 8] | bit << position % 8);
  setEncoded(key, bits.size(), bytes);
}

void PropertySet::print(StringRef name, raw_ostream &stream) const {
  stream << "[SYCL/" << name << "]\n";
  for (const auto &[key, value] : values)
    stream << key << '=' << value << '\n';
}

} // namespace kerf::sycl
