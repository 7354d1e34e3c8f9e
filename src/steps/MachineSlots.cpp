// The kerfs count each other by the locks that they hold on one empty file. Each has a stripe of
// the file, and locks its first byte and one more for each core that it keeps busy:
//
//   bytes   0 1 2 3 ...   4096 4097 ...
//   locks   A A A         B    B           Two commands run three processes.
//
// The kernel drops the locks of a process that ends, however it ends, so no slot is ever lost.

#include "steps/MachineSlots.h"

#include "store/Claims.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {

constexpr off_t stripeBytes = 4096;

/// Batch jobs that are confined to different cores of one machine do not compete.
static std::string fileName() {
  cpu_set_t cores{};
  ::sched_getaffinity(0, sizeof cores, &cores);
  return "slots-" +
         utohexstr(xxh3_64bits({reinterpret_cast<const uint8_t *>(&cores), sizeof cores}));
}

Expected<std::unique_ptr<MachineSlots>> MachineSlots::join(unsigned cores, bool hasCountedIt) {
  Expected<int> file = openLockFile(fileName());
  if (!file)
    return file.takeError();
  std::unique_ptr<MachineSlots> slots(new MachineSlots(*file, cores, !hasCountedIt));
  for (; !slots->setLock(F_WRLCK, 0, 1 + slots->given); ++slots->stripe)
    if (errno != EAGAIN && errno != EACCES)
      return fileError("/dev/shm", "cannot lock: " + sys::StrError());
  return slots;
}

MachineSlots::~MachineSlots() { ::close(file); }

bool MachineSlots::setLock(short type, unsigned offset, unsigned length) const {
  struct flock lock{.l_type = type, .l_start = stripe * stripeBytes + offset, .l_len = length};
  return ::fcntl(file, F_OFD_SETLK, &lock) == 0;
}

MachineSlots::Census MachineSlots::count() const {
  // Returns the length of another command's lock in that range, in which 0 bytes mean all the rest.
  auto lockedFrom = [&](off_t start, off_t bytes) {
    struct flock lock{.l_type = F_WRLCK, .l_start = start, .l_len = bytes};
    return ::fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK ? lock.l_len : 0;
  };
  Census census{1, given + taken};
  for (off_t start = 0; lockedFrom(start, 0); start += stripeBytes) {
    if (off_t length = lockedFrom(start, 1)) {
      ++census.commands;
      census.busyCores += length - 1;
    }
  }
  return census;
}

/// The lock comes before the count, so that two commands cannot both take the last core.
bool MachineSlots::tryTake() {
  std::scoped_lock lock(mutex);
  if (count().busyCores >= cores || !setLock(F_WRLCK, 1 + given + taken, 1))
    return false;
  ++taken;
  if (count().busyCores <= cores)
    return true;
  setLock(F_UNLCK, 1 + given + --taken, 1);
  return false;
}

void MachineSlots::giveBack() {
  std::scoped_lock lock(mutex);
  if (taken)
    setLock(F_UNLCK, 1 + given + --taken, 1);
}

bool MachineSlots::areWanted() const {
  std::scoped_lock lock(mutex);
  return taken && count().busyCores > cores;
}

unsigned MachineSlots::sharers() const {
  std::scoped_lock lock(mutex);
  return count().commands;
}

} // namespace kerf
