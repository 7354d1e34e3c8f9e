// A record's first field may be hundreds of megabytes, so it is sent from where it is, and received
// where it is to stay. The packed record goes ahead of it, with that field's size in its place.

#include "worker/Channel.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"

#include <sys/socket.h>

using namespace llvm;

namespace kerf {

static bool send(int socket, StringRef bytes) {
  while (!bytes.empty()) {
    ssize_t sent =
        sys::RetryAfterSignal(-1, ::send, socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent <= 0)
      return false;
    bytes = bytes.drop_front(sent);
  }
  return true;
}

static std::optional<std::string> receive(int socket, size_t size) {
  std::string bytes(size, '\0');
  for (size_t done = 0; done < size;) {
    ssize_t received = sys::RetryAfterSignal(-1, ::recv, socket, &bytes[done], size - done, 0);
    if (received <= 0)
      return std::nullopt;
    done += received;
  }
  return bytes;
}

bool sendRecord(int socket, const Record &record) {
  StringRef first = record.empty() ? StringRef() : record.front();
  Record head;
  for (const std::string &field : record)
    head.push_back(head.empty() ? std::to_string(field.size()) : field);
  return send(socket, pack(pack(head))) && send(socket, first);
}

std::optional<Record> receiveRecord(int socket) {
  std::optional<std::string> length = receive(socket, sizeof(uint64_t));
  if (!length)
    return std::nullopt;
  std::optional<std::string> head = receive(socket, support::endian::read64le(length->data()));
  std::optional<Record> record = head ? unpack(*head) : std::nullopt;
  if (!record || record->empty())
    return record;
  size_t size = 0;
  std::optional<std::string> first =
      StringRef(record->front()).getAsInteger(10, size) ? std::nullopt : receive(socket, size);
  if (!first)
    return std::nullopt;
  record->front() = std::move(*first);
  return record;
}

} // namespace kerf
