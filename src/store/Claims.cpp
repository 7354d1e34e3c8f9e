#include "store/Claims.h"

#include "process/ProcessTable.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/xxhash.h"

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

Expected<int> openLockFile(const Twine &name) {
  std::string own = ("/kerf-" + name + "-" + Twine(::getuid())).str();
  int file = ::shm_open(own.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (file < 0)
    return fileError("/dev/shm" + own, "cannot open: " + sys::StrError());
  if (struct stat status{}; ::fstat(file, &status) == 0 && status.st_uid == ::geteuid())
    return file;
  ::close(file);
  return fileError("/dev/shm" + own, "it belongs to another user");
}

Claims::Claims(StringRef scope)
    : scope(scope), file(expectedToOptional(openLockFile("claims")).value_or(-1)) {}

Claims::~Claims() {
  if (file >= 0)
    ::close(file);
}

struct flock Claims::lockOn(StringRef name, short type) const {
  auto offset = static_cast<off_t>(xxh3_64bits(scope + name.str()) >> 2);
  return {.l_type = type, .l_start = offset, .l_len = 1};
}

/// These are locks of the process, unlike those of the slots, since only they tell who has one.
bool Claims::take(StringRef name) {
  std::scoped_lock guard(mutex);
  if (held.contains(name))
    return false;
  struct flock lock = lockOn(name, F_WRLCK);
  if (::fcntl(file, F_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES) &&
      ::fcntl(file, F_GETLK, &lock) == 0 &&
      (lock.l_type == F_UNLCK || (lock.l_pid > 0 && !isStopped(lock.l_pid))))
    return false;
  held.insert(name);
  return true;
}

void Claims::release(StringRef name) {
  std::scoped_lock guard(mutex);
  if (struct flock lock = lockOn(name, F_UNLCK); held.erase(name))
    ::fcntl(file, F_SETLK, &lock);
}

} // namespace kerf
