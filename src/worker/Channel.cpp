#include "worker/Channel.h"

#include "llvm/Support/Endian.h"
#include "llvm/Support/Errno.h"

#include <sys/socket.h>

using namespace llvm;

namespace kerf {

bool sendRecord(int socket, const Record &record) {
  std::string bytes = pack(pack(record));
  for (StringRef rest = bytes; !rest.empty();) {
    ssize_t sent =
        sys::RetryAfterSignal(-1, ::send, socket, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent <= 0)
      return false;
    rest = rest.drop_front(sent);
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

std::optional<Record> receiveRecord(int socket) {
  std::optional<std::string> length = receive(socket, sizeof(uint64_t));
  if (!length)
    return std::nullopt;
  std::optional<std::string> bytes = receive(socket, support::endian::read64le(length->data()));
  return bytes ? unpack(*bytes) : std::nullopt;
}

} // namespace kerf
