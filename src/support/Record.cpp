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

std::optional<StringRef> takeField(StringRef &bytes) {
  if (bytes.size() < sizeof(uint64_t))
    return std::nullopt;
  uint64_t length = support::endian::read64le(bytes.data());
  StringRef rest = bytes.drop_front(sizeof length);
  if (length > rest.size())
    return std::nullopt;
  bytes = rest.drop_front(length);
  return rest.take_front(length);
}

std::optional<Record> unpack(StringRef bytes) {
  Record record;
  while (std::optional<StringRef> field = takeField(bytes))
    record.emplace_back(*field);
  if (!bytes.empty())
    return std::nullopt;
  return record;
}

} // namespace kerf
