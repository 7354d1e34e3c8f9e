// The compiler maps its source once, at the start. It gets memory in which a page begins at each
// stop, and all from the first stop on is protected:
//
//   | #include "a.h" \n | the rest of the source ... padding | \n NUL |
//     readable            protected                            readable
//
// So when it faults, it cannot have seen more than the leading lines, and a fork may go on with any
// other rest. The last page stays readable, since clang checks that the text ends. A header that is
// being edited is mapped in the same way.

#include "pause/preload/Preload.h"

#include <cerrno>
#include <csignal>
#include <fcntl.h>
#include <initializer_list>
#include <sys/mman.h>
#include <unistd.h>

namespace kerf::pause {
namespace {

size_t pageSize = 0;
struct sigaction compilersHandler;

/// The checksum reads the whole source once, from its start to its end. It is let through in two
/// steps, the second of which protects the start again. Any later reader then faults there.
enum class Checksum : uint8_t { Done, Awaited, Begun } checksum;

struct Mapping {
  char *start, *lastPage;
  /// The compiler may read the text up to here.
  char *hidden;
} mappings[2];

void protect(char *start, char *end, int access) {
  if (mprotect(start, end - start, access) != 0)
    _exit(1);
}

/// Reads the run's text from `from` on, and protects what the compiler has yet to see.
void load(Padded file, char *from) {
  const Mapping &mapping = mappings[file];
  protect(mapping.hidden, mapping.lastPage, PROT_READ | PROT_WRITE);
  int text = openInRun(textNames[file], O_RDONLY);
  ssize_t size = mapping.start + request.texts[file].size - from;
  if (pread(text, from, size, from - mapping.start) != size)
    _exit(1);
  close(text);
  protect(mapping.hidden, mapping.lastPage, PROT_NONE);
}

void passStop(Padded file) {
  Mapping &mapping = mappings[file];
  for (const Stop &stop : request.texts[file].stops) {
    if (mapping.start + stop.offset == mapping.hidden && pauseAt(stop.socket)) {
      for (Padded each : {Source, Header})
        if (mappings[each].start)
          load(each, mappings[each].hidden);
      break;
    }
  }
  char *end = mapping.lastPage;
  for (const Stop &stop : request.texts[file].stops)
    if (char *at = mapping.start + stop.offset; at > mapping.hidden && at < end)
      end = at;
  protect(mapping.hidden, end, PROT_READ);
  mapping.hidden = end;
}

void onFault(int, siginfo_t *fault, void *) {
  int error = errno;
  auto isIn = [&](Padded file) {
    return fault->si_addr >= mappings[file].hidden && fault->si_addr < mappings[file].lastPage;
  };
  const Mapping &source = mappings[Source];
  char *guard = source.lastPage - pageSize;
  if (isIn(Header)) {
    passStop(Header);
  } else if (!isIn(Source)) {
    // The compiler has crashed, and will fault again.
    sigaction(SIGSEGV, &compilersHandler, nullptr);
  } else if (checksum == Checksum::Awaited) {
    protect(source.hidden, guard, PROT_READ);
    checksum = Checksum::Begun;
  } else if (checksum == Checksum::Begun) {
    protect(guard, source.lastPage, PROT_READ);
    protect(source.hidden, guard - pageSize, PROT_NONE);
    checksum = Checksum::Done;
  } else {
    passStop(Source);
  }
  errno = error;
}

} // namespace

void *mapText(Padded file) {
  pageSize = sysconf(_SC_PAGESIZE);
  const Text &text = request.texts[file];
  size_t gap = (pageSize - text.stops[0].offset % pageSize) % pageSize;
  void *memory = mmap(nullptr, gap + text.size + 1, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED || mappings[file].start)
    _exit(1);
  char *start = static_cast<char *>(memory) + gap;
  mappings[file] = {start, start + text.size - 1 - (gap + text.size - 1) % pageSize,
                    start + text.stops[0].offset};
  load(file, start);
  if (file == Header)
    return start;

  checksum = request.takesChecksum ? Checksum::Awaited : Checksum::Done;
  struct sigaction handler{};
  handler.sa_sigaction = onFault;
  handler.sa_flags = SA_SIGINFO;
  sigaction(SIGSEGV, &handler, &compilersHandler);
  log({Event::Kind::Mapped});
  return start;
}

uint64_t visibleBytes(Padded file) {
  const Mapping &mapping = mappings[file];
  return mapping.start ? mapping.hidden - mapping.start : request.texts[file].size;
}

} // namespace kerf::pause
