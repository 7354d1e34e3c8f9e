#include "jobs/Jobserver.h"

#include "support/Words.h"

#include "llvm/Support/Errno.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

static std::optional<ino_t> pipeAt(int descriptor, int wrongDirection) {
  struct stat status{};
  if (::fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode) ||
      (::fcntl(descriptor, F_GETFL) & O_ACCMODE) == wrongDirection)
    return std::nullopt;
  return status.st_ino;
}

/// From "fifo:PATH" or "READ,WRITE". Empty if that is no pipe.
static std::string pathOfPipe(StringRef address) {
  if (address.consume_front("fifo:")) {
    struct stat status{};
    std::string path = address.str();
    return ::stat(path.c_str(), &status) == 0 && S_ISFIFO(status.st_mode) ? path : "";
  }
  // make names the descriptors even to a recipe that it closes them for, and by now the numbers may
  // be those of other files.
  int in = -1, out = -1;
  if (!to_integer(address.split(',').first, in, 10) ||
      !to_integer(address.split(',').second, out, 10))
    return "";
  std::optional<ino_t> pipe = pipeAt(in, O_WRONLY);
  return pipe && pipe == pipeAt(out, O_RDONLY) ? "/proc/self/fd/" + itostr(in) : "";
}

std::unique_ptr<Jobserver> Jobserver::create(int pipe) {
  void *memory =
      ::mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  return std::unique_ptr<Jobserver>(
      memory == MAP_FAILED ? nullptr : new Jobserver(pipe, *static_cast<Counts *>(memory)));
}

std::unique_ptr<Jobserver> Jobserver::connect(StringRef makeFlags) {
  std::string address;
  bool isSerial = false;
  for (const std::string &flag : splitWords(makeFlags)) {
    StringRef word = flag;
    // Variables follow.
    if (word == "--")
      break;
    if (word.consume_front("--jobserver-auth=") || word.consume_front("--jobserver-fds="))
      address = word;
    else if (word.starts_with("-j"))
      isSerial = word == "-j1";
  }
  // With no token to share, make starts no server.
  if (address.empty())
    return isSerial ? create(-1) : nullptr;

  // Opened anew, since O_NONBLOCK on an inherited descriptor would change it for the whole build.
  // For writing too, so that a server that has gone causes neither an end of file nor SIGPIPE.
  int pipe = ::open(pathOfPipe(address).c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  return pipe >= 0 ? create(pipe) : nullptr;
}

Jobserver::~Jobserver() {
  giveAllBack();
  ::munmap(held, sizeof held);
  if (pipe >= 0)
    ::close(pipe);
}

bool Jobserver::tryTake() {
  unsigned char token = 0;
  if (descriptor() < 0 || ::read(pipe, &token, 1) != 1)
    return false;
  ++held[token];
  return true;
}

bool Jobserver::giveBack(unsigned char token) {
  for (unsigned count = held[token]; count > 0;) {
    if (held[token].compare_exchange_weak(count, count - 1)) {
      sys::RetryAfterSignal(-1, ::write, pipe, &token, 1);
      return true;
    }
  }
  return false;
}

void Jobserver::giveBack() {
  for (size_t token = 0; token < std::size(held); ++token)
    if (giveBack(token))
      return;
}

void Jobserver::giveAllBack() {
  for (size_t token = 0; token < std::size(held);)
    if (!giveBack(token))
      ++token;
}

} // namespace kerf
