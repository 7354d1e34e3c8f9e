// Commands that miss the same entry at the same time should compute it once. The first claims it,
// and the others wait for that claim to end, and then look again.

#pragma once

#include "support/Error.h"

#include "llvm/ADT/StringSet.h"

#include <fcntl.h>
#include <mutex>

namespace kerf {

/// A claim is a lock on one byte of a file that this user's kerfs on this machine share. The kernel
/// drops the locks of a process that ends, however it ends. Any thread may use the claims.
class Claims {
public:
  /// `scope` keeps the claims of different caches apart.
  explicit Claims(llvm::StringRef scope);
  Claims(const Claims &) = delete;
  Claims &operator=(const Claims &) = delete;
  ~Claims();

  /// Returns false if the caller should wait and try again. It need not wait for a process that is
  /// stopped, nor at all if claims cannot be had here.
  bool take(llvm::StringRef name);
  void release(llvm::StringRef name);

private:
  struct flock lockOn(llvm::StringRef name, short type) const;

  std::string scope;
  int file;
  std::mutex mutex;
  /// A process's locks do not keep its own threads apart.
  llvm::StringSet<> held;
};

/// Opens an empty file in /dev/shm that belongs to this user, for locks.
Expected<int> openLockFile(const llvm::Twine &name);

} // namespace kerf
