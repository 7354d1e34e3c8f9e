#include "steps/Jobserver.h"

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

/// Returns a path that opens the pipe at `address`, which is "fifo:PATH" or "READ,WRITE".
static Expected<std::string> pathOfPipe(StringRef address) {
  if (address.consume_front("fifo:")) {
    struct stat status{};
    std::string path = address.str();
    if (::stat(path.c_str(), &status) != 0 && errno != ENOENT)
      return fileError(path, "cannot open: " + sys::StrError());
    if (!S_ISFIFO(status.st_mode))
      return makeError("its pipe '" + path +
                       "' is gone; unset MAKEFLAGS if the make that set it has ended, or runs on "
                       "another machine");
    return path;
  }
  int in = -1, out = -1;
  if (!to_integer(address.split(',').first, in, 10) ||
      !to_integer(address.split(',').second, out, 10))
    return makeError("its address '" + address + "' is of an unknown style");
  // When make closes the descriptors for a recipe, it passes negative numbers. Before 4.4 it passed
  // the old numbers, which by now may belong to other files.
  std::optional<ino_t> pipe = pipeAt(in, O_WRONLY);
  if (!pipe || pipe != pipeAt(out, O_RDONLY))
    return makeError("it is closed to this command; mark the recipe with '+'");
  return "/proc/self/fd/" + itostr(in);
}

Expected<std::unique_ptr<Jobserver>> Jobserver::create(int pipe) {
  void *memory =
      ::mmap(nullptr, sizeof(Counts), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
    return makeError("cannot count its tokens: " + sys::StrError());
  return std::unique_ptr<Jobserver>(new Jobserver(pipe, *static_cast<Counts *>(memory)));
}

Expected<std::unique_ptr<Jobserver>> Jobserver::connect(StringRef makeFlags) {
  std::string address;
  bool isSerial = false;
  for (const std::string &flag : splitWords(makeFlags)) {
    StringRef word = flag;
    // Only definitions of variables follow "--".
    if (word == "--")
      break;
    if (word.consume_front("--jobserver-auth=") || word.consume_front("--jobserver-fds="))
      address = word;
    else if (word.starts_with("-j"))
      isSerial = word == "-j1";
  }
  // With -j1 make starts no jobserver, so kerf acts as if it had one without tokens.
  if (address.empty())
    return isSerial ? create(-1) : nullptr;

  Expected<std::string> path = pathOfPipe(address);
  if (!path)
    return path.takeError();
  // The pipe is opened anew, since O_NONBLOCK on an inherited descriptor would affect the whole
  // build. With both ends open, a jobserver that has gone causes neither an end of file nor
  // SIGPIPE.
  int pipe = ::open(path->c_str(), O_RDWR | O_NONBLOCK | O_CLOEXEC);
  if (pipe < 0)
    return fileError(*path, "cannot open: " + sys::StrError());
  return create(pipe);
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
