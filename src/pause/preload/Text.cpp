// The compiler maps its source once, at the start. It gets memory in which a page begins at each
// stop, and all from the first stop on is protected:
//
//   | #include "a.h" \n | the rest of the source ... padding | \n NUL |
//     readable            protected                            readable
//
// So when it faults, it cannot have seen more than the leading lines, and a fork may go on with any
// other rest. The last page stays readable, since clang checks that the text ends.

#include "pause/preload/Preload.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace kerf::pause {
namespace {

char *text = nullptr, *lastPage = nullptr;
size_t pageSize = 0;
/// The compiler may read this much of the text.
uint64_t visible = 0;
struct sigaction compilersHandler;

/// The checksum reads the whole text once, from its start to its end. It is let through in two
/// steps, the second of which protects the start again. Any later reader then faults there.
enum class Checksum : uint8_t { Done, Awaited, Begun } checksum;

void protect(char *start, char *end, int access) {
  if (mprotect(start, end - start, access) != 0)
    _exit(1);
}

/// Reads all of the run's text that the compiler has yet to see.
void loadText() {
  protect(text + visible, lastPage, PROT_READ | PROT_WRITE);
  int file = openInRun("text", O_RDONLY);
  auto size = static_cast<ssize_t>(request.size - visible);
  if (pread(file, text + visible, size, static_cast<off_t>(visible)) != size)
    _exit(1);
  close(file);
}

void passStop() {
  for (const Stop &stop : request.stops) {
    if (stop.offset == visible) {
      if (pauseAt(stop.socket, visible)) {
        loadText();
        protect(text + visible, lastPage, PROT_NONE);
      }
      break;
    }
  }
  char *end = lastPage;
  for (const Stop &stop : request.stops)
    if (stop.offset > visible && text + stop.offset < end)
      end = text + stop.offset;
  protect(text + visible, end, PROT_READ);
  visible = end - text;
}

void onFault(int, siginfo_t *fault, void *) {
  int error = errno;
  char *address = static_cast<char *>(fault->si_addr), *guard = lastPage - pageSize;
  if (address < text + visible || address >= lastPage) {
    // The compiler has crashed, and will fault again.
    sigaction(SIGSEGV, &compilersHandler, nullptr);
  } else if (checksum == Checksum::Awaited) {
    protect(text + visible, guard, PROT_READ);
    checksum = Checksum::Begun;
  } else if (checksum == Checksum::Begun) {
    protect(guard, lastPage, PROT_READ);
    protect(text + visible, guard - pageSize, PROT_NONE);
    checksum = Checksum::Done;
  } else {
    passStop();
  }
  errno = error;
}

} // namespace

void *mapText() {
  pageSize = sysconf(_SC_PAGESIZE);
  uint64_t first = request.stops[0].offset;
  size_t gap = (pageSize - first % pageSize) % pageSize;
  void *memory = mmap(nullptr, gap + request.size + 1, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  int file = openInRun("text", O_RDONLY);
  text = static_cast<char *>(memory) + gap;
  if (memory == MAP_FAILED || read(file, text, request.size) != static_cast<ssize_t>(request.size))
    _exit(1);
  close(file);

  lastPage = text + request.size - 1 - (gap + request.size - 1) % pageSize;
  visible = first;
  checksum = request.takesChecksum ? Checksum::Awaited : Checksum::Done;
  struct sigaction handler{};
  handler.sa_sigaction = onFault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &compilersHandler);
  protect(text + visible, lastPage, PROT_NONE);
  log({Event::Kind::Mapped});
  return text;
}

void pauseBeforeHeader() {
  if (text && text + visible < lastPage && checksum == Checksum::Done &&
      pauseAt(request.headerSocket, visible)) {
    loadText();
    protect(text + visible, lastPage, PROT_NONE);
  }
}

} // namespace kerf::pause
