#include "support/Record.h"

#include "llvm/Support/Endian.h"

using namespace llvm;

namespace kerf {

std::string pack(ArrayRef<std::string> record) {
  std::string bytes;
  for (const std::string &field : record) {
    char length[sizeof(uint64_t)];
    support::endian::write64le(length, field.size());
    bytes.append(length, sizeof length).append(field);
  }
  return bytes;
}

std::optional<Record> unpack(StringRef bytes) {
  Record record;
  while (!bytes.empty()) {
    if (bytes.size() < sizeof(uint64_t))
      return std::nullopt;
    uint64_t length = support::endian::read64le(bytes.data());
    bytes = bytes.drop_front(sizeof length);
    if (length > bytes.size())
      return std::nullopt;
    record.emplace_back(bytes.take_front(length));
    bytes = bytes.drop_front(length);
  }
  return record;
}

} // namespace kerf
