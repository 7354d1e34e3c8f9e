// These stand in front of the C library's functions by which LLVM looks at its surroundings. Each
// has its C name only as a symbol, so that the library's headers cannot redirect it.

#include "pause/preload/Preload.h"

#include <cerrno>
#include <cstdarg>
#include <cstring>
#include <dlfcn.h>
#include <fcntl.h>
#include <initializer_list>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

/// Declares a function of this library's under the C library's name.
#define INTERPOSE(Result, function, symbol, ...)                                                   \
  [[gnu::visibility("default")]] Result function(__VA_ARGS__) __asm__(symbol);                     \
  Result function(__VA_ARGS__)
/// Names the function that `function` stands in front of.
#define NEXT(function, symbol)                                                                     \
  [] {                                                                                             \
    static void *next;                                                                             \
    return reinterpret_cast<decltype(&(function))>(next ? next : next = dlsym(RTLD_NEXT, symbol)); \
  }()

namespace kerf::pause {
namespace {

using Kind = Event::Kind;
using Status = struct stat;

/// These are the descriptors that the compiler has last got for its source and for the header.
int textFiles[] = {-1, -1};
bool hasOpenedSource = false;
/// This is the descriptor that it has last got for a file of the run, and that file's false inode.
int runFile = -1;
ino_t runInode = 0;

bool startsWith(const char *text, const char *start) {
  return !strncmp(text, start, strlen(start));
}

/// A process's own descriptors and program say nothing of its surroundings.
bool isLogged(const char *path) {
  return *folder && (!startsWith(path, "/proc/self/") || startsWith(path, "/proc/self/cwd"));
}

void logUnknown(const char *what) {
  int error = errno;
  log({Kind::Unknown}, what);
  errno = error;
}

/// Logs what is at `path`, or at `file` if that has just been opened there. Returns whether
/// it is the padded header.
bool logLookup(const char *path, int file = -1) {
  int error = errno;
  Status status{};
  if (isLogged(path)) {
    bool isThere = (file < 0 ? syscall(SYS_newfstatat, AT_FDCWD, path, &status, 0)
                             : syscall(SYS_fstat, file, &status)) == 0;
    log({.kind = Kind::File,
         .error = isThere ? 0 : errno,
         .mode = status.st_mode,
         .device = status.st_dev,
         .inode = status.st_ino,
         .size = static_cast<uint64_t>(status.st_size),
         .changed = status.st_ctim.tv_sec * 1'000'000'000ULL + status.st_ctim.tv_nsec},
        path);
  }
  errno = error;
  return request.texts[Header].size && status.st_dev == request.headerDevice &&
         status.st_ino == request.headerInode;
}

void logText(Kind kind, const char *name, const char *value) {
  int error = errno;
  if (isLogged(name))
    log({.kind = kind, .error = !value}, name, value ? value : "");
  errno = error;
}

/// A fork's files may have other inodes, and clang takes two files with one inode for the same.
void disguise(Status *status, Padded file) {
  status->st_dev = 0;
  status->st_ino = file;
  status->st_size = static_cast<off_t>(request.texts[file].size);
}

/// Returns the name of a file of the run, an empty one for the run's folder, or null.
const char *nameInRun(const char *path) {
  constexpr size_t length = sizeof runPrefix - 2;
  if (!*folder || strncmp(path, runPrefix, length) != 0 || (path[length] && path[length] != '/'))
    return nullptr;
  return path + length + (path[length] == '/');
}

/// A run's files are gone after it, and others may get their inodes.
ino_t inodeInRun(const char *name) {
  ino_t hash = Header + 1;
  for (; *name; ++name)
    hash = hash * 131 + *name;
  return hash;
}

void noteUseOfRunFile(const char *name) {
  if (*name && strcmp(name, regionsName) != 0 && strcmp(name, integrationHeaderName) != 0)
    forbidPausing();
}

int finishFileStatus(int result, int file, Status *status) {
  if (result == 0 && file == runFile) {
    status->st_dev = 0;
    status->st_ino = runInode;
  }
  for (Padded each : {Source, Header})
    if (result == 0 && file == textFiles[each])
      disguise(status, each);
  return result;
}

/// `real` is called with the path that is meant, and fills in `status` unless that is null.
template <class Real> int lookAt(const char *path, Status *status, Real real) {
  if (const char *name = nameInRun(path)) {
    noteUseOfRunFile(name);
    Path own;
    int result = real(strcat(strcat(strcpy(own, folder), "/"), name));
    if (result == 0 && status) {
      status->st_dev = 0;
      status->st_ino = inodeInRun(name);
    }
    return result;
  }
  if (status && request.sourceInode && hasOpenedSource && !strcmp(path, request.source)) {
    int result = real(path);
    status->st_ino = request.sourceInode;
    return result;
  }
  bool isHeader = logLookup(path);
  int result = real(path);
  if (result == 0 && status && isHeader)
    disguise(status, Header);
  return result;
}

void lookAtLink(const char *path) {
  Path target = {};
  logText(Kind::Link, path,
          syscall(SYS_readlinkat, AT_FDCWD, path, target, sizeof target - 1) < 0 ? nullptr
                                                                                 : target);
  logLookup(path);
}

int openFile(int (*real)(const char *, int, ...), const char *path, int flags, va_list rest) {
  int mode = flags & O_CREAT ? va_arg(rest, int) : 0;
  if (!*folder)
    return real(path, flags, mode);
  if (!hasOpenedSource && !strcmp(path, request.source)) {
    hasOpenedSource = true;
    runFile = -1;
    return textFiles[Source] = openInRun(textNames[Source], O_RDONLY);
  }
  const char *name = nameInRun(path);
  // icpx starts by trying whether it could write the files that it writes last. A fork would have
  // other files, so nothing can be written through that first descriptor.
  bool isTrial = name && (flags & (O_CREAT | O_TRUNC)) == O_CREAT;
  int file = name ? openInRun(name, isTrial ? O_RDONLY | O_CREAT : flags) : real(path, flags, mode);
  // The header's descriptor may have been closed unread, and its number be in use again.
  if (file == textFiles[Header])
    textFiles[Header] = -1;
  if (file == runFile)
    runFile = -1;
  if (name) {
    runFile = file;
    runInode = inodeInRun(name);
    if (!isTrial)
      noteUseOfRunFile(name);
  } else if ((flags & O_ACCMODE) != O_RDONLY) {
    logUnknown("writes another file");
  } else if (file < 0 && errno != ENOENT && errno != ENOTDIR) {
    logUnknown("cannot open a file");
  } else if (logLookup(path, file)) {
    close(file);
    return textFiles[Header] = openInRun(textNames[Header], O_RDONLY);
  } else if (file >= 0) {
    noteProgress();
  }
  return file;
}

/// An allocator may map memory while `dlsym` allocates, so this goes straight to the kernel.
void *mapRaw(void *address, size_t size, int access, int flags, int file, off_t offset) {
  return reinterpret_cast<void *>(syscall(SYS_mmap, address, size, access, flags, file, offset));
}

/// A header is copied, so that a paused process keeps no file of the build in use.
void *mapFile(void *address, size_t size, int access, int flags, int file, off_t offset) {
  for (Padded each : {Source, Header}) {
    if (file >= 0 && file == textFiles[each]) {
      textFiles[each] = -1;
      return mapText(each);
    }
  }
  if (file < 0 || address || access != PROT_READ || !*request.source)
    return mapRaw(address, size, access, flags, file, offset);
  void *copy = mapRaw(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (copy != MAP_FAILED && pread(file, copy, size, offset) != static_cast<ssize_t>(size))
    logUnknown("reads a file that shrinks");
  return copy;
}

} // namespace

#define INTERPOSE_OPEN(function, symbol)                                                           \
  INTERPOSE(int, function, symbol, const char *path, int flags, ...) {                             \
    va_list rest;                                                                                  \
    va_start(rest, flags);                                                                         \
    int file = openFile(NEXT(function, symbol), path, flags, rest);                                \
    va_end(rest);                                                                                  \
    return file;                                                                                   \
  }

// Each of these has a second name that ends in 64. The names with a version are those of glibc
// before 2.33.
#define INTERPOSE_BOTH(name, ending)                                                               \
  INTERPOSE_OPEN(open##name, "open" ending)                                                        \
  INTERPOSE(int, stat##name, "stat" ending, const char *path, Status *status) {                    \
    return lookAt(path, status,                                                                    \
                  [&](const char *at) { return NEXT(stat##name, "stat" ending)(at, status); });    \
  }                                                                                                \
  INTERPOSE(int, oldStat##name, "__xstat" ending, int version, const char *path, Status *status) { \
    return lookAt(path, status, [&](const char *at) {                                              \
      return NEXT(oldStat##name, "__xstat" ending)(version, at, status);                           \
    });                                                                                            \
  }                                                                                                \
  INTERPOSE(int, linkStat##name, "lstat" ending, const char *path, Status *status) {               \
    lookAtLink(path);                                                                              \
    return NEXT(linkStat##name, "lstat" ending)(path, status);                                     \
  }                                                                                                \
  INTERPOSE(int, oldLinkStat##name, "__lxstat" ending, int version, const char *path,              \
            Status *status) {                                                                      \
    lookAtLink(path);                                                                              \
    return NEXT(oldLinkStat##name, "__lxstat" ending)(version, path, status);                      \
  }                                                                                                \
  INTERPOSE(int, fileStat##name, "fstat" ending, int file, Status *status) {                       \
    return finishFileStatus(NEXT(fileStat##name, "fstat" ending)(file, status), file, status);     \
  }                                                                                                \
  INTERPOSE(int, oldFileStat##name, "__fxstat" ending, int version, int file, Status *status) {    \
    return finishFileStatus(NEXT(oldFileStat##name, "__fxstat" ending)(version, file, status),     \
                            file, status);                                                         \
  }                                                                                                \
  INTERPOSE(void *, map##name, "mmap" ending, void *address, size_t size, int access, int flags,   \
            int file, off_t offset) {                                                              \
    return mapFile(address, size, access, flags, file, offset);                                    \
  }                                                                                                \
  INTERPOSE(void *, openStream##name, "fopen" ending, const char *path, const char *mode) {        \
    *mode == 'r' ? void(logLookup(path)) : logUnknown("writes another file");                      \
    return NEXT(openStream##name, "fopen" ending)(path, mode);                                     \
  }

INTERPOSE_BOTH(Plain, "")
INTERPOSE_BOTH(Large, "64")

INTERPOSE(int, checkAccess, "access", const char *path, int mode) {
  return lookAt(path, nullptr,
                [&](const char *at) { return NEXT(checkAccess, "access")(at, mode); });
}

INTERPOSE(ssize_t, readLink, "readlink", const char *path, char *target, size_t size) {
  if (isLogged(path))
    lookAtLink(path);
  return NEXT(readLink, "readlink")(path, target, size);
}

INTERPOSE(char *, resolvePath, "realpath", const char *path, char *buffer) {
  char *real = NEXT(resolvePath, "realpath")(path, buffer);
  logText(Kind::RealPath, path, real);
  return real;
}

INTERPOSE(void *, openFolder, "opendir", const char *path) {
  logUnknown("lists a folder");
  return NEXT(openFolder, "opendir")(path);
}

/// `dlsym` must not be called here, since allocators read their variables as they start.
INTERPOSE(char *, readVariable, "getenv", const char *name) {
  size_t size = strlen(name);
  char *value = nullptr;
  for (char **entry = environ; entry && *entry && !value; ++entry)
    if (!strncmp(*entry, name, size) && (*entry)[size] == '=')
      value = *entry + size + 1;
  logText(Kind::Variable, name, value);
  return value;
}

/// clang calls this for `__DATE__`, `__TIME__` and `__TIMESTAMP__`, unless the date is fixed.
INTERPOSE(void *, toLocalTime, "localtime", const void *time) {
  logUnknown("uses the time");
  return NEXT(toLocalTime, "localtime")(time);
}

} // namespace kerf::pause
