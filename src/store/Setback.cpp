#include "store/Setback.h"

#include "store/Claims.h"
#include "store/Folder.h"
#include "support/Path.h"

#include <ctime>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace kerf {

constexpr time_t firstSeconds = 300;
constexpr off_t longestSeries = 4;

/// The file's size counts the failures of the series, which a full disk allows too. Its time is
/// that of the last.
class Setback::Mark {
public:
  explicit Mark(const Setback &setback) {
    std::string path = setback.folder + "/" + setback.name;
    if (!createFolder(setback.folder))
      file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0666);
    if (file >= 0)
      shareWithGroup(path);
    else
      file = llvm::expectedToOptional(openLockFile(setback.name)).value_or(-1);
  }
  Mark(const Mark &) = delete;
  Mark &operator=(const Mark &) = delete;
  ~Mark() {
    // A process that is just being started has the descriptor too.
    ::flock(file, LOCK_UN);
    ::close(file);
  }

  /// Returns the failures so far, or 0 if the last is older than so many times its mark lasts.
  off_t failuresWithin(time_t spans) const {
    struct stat status{};
    if (::fstat(file, &status) != 0 || status.st_size == 0 || status.st_size > longestSeries)
      return 0;
    time_t age = std::abs(std::time(nullptr) - status.st_mtime);
    return age < spans * (firstSeconds << (status.st_size - 1)) ? status.st_size : 0;
  }
  void lock() const { ::flock(file, LOCK_EX); }
  void set(off_t failures) const {
    if (::ftruncate(file, failures) == 0)
      ::futimens(file, nullptr);
  }

private:
  int file = -1;
};

bool Setback::isRecent() const { return Mark(*this).failuresWithin(1) > 0; }

bool Setback::record() const {
  Mark mark(*this);
  mark.lock();
  if (mark.failuresWithin(1) > 0)
    return false;
  off_t earlier = mark.failuresWithin(2) % longestSeries;
  mark.set(earlier + 1);
  return earlier == 0;
}

/// No file is made only to be emptied. One that cannot be made in the folder may be elsewhere.
void Setback::forget() const {
  std::string path = absolutePath(folder + "/" + name), nearest = path;
  while (nearest.size() > 1 && !llvm::sys::fs::exists(nearest))
    nearest = llvm::sys::path::parent_path(nearest).str();
  if (nearest == path || ::access((nearest + "/.").c_str(), W_OK) != 0)
    Mark(*this).set(0);
}

} // namespace kerf
