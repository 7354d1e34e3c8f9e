#include "store/Fingerprint.h"

#include "store/Key.h"
#include "support/Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <sys/stat.h>
#include <sys/utsname.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

std::string fileIdentity(StringRef path) {
  struct stat status{};
  if (::stat(path.str().c_str(), &status) != 0)
    return "absent";
  // The change time is included because installers and `cp -p` set the modification time.
  return formatv("{0} {1} {2}.{3} {4}.{5}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                 status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

std::string localIdentity(ArrayRef<std::string> paths) {
  // Machines that are cloned from one disk image may share a host name, but not a boot id.
  utsname machine{};
  std::optional<std::string> boot = expectedToOptional(readFile("/proc/sys/kernel/random/boot_id"));
  if (!boot)
    ::uname(&machine);
  Key key(boot.value_or(machine.nodename));
  for (const std::string &path : paths)
    key.add(path).add(fileIdentity(path));
  return key.digest();
}

static std::string fingerprintOne(const std::string &path) {
  fs::file_type type = fs::get_file_type(path);
  if (type == fs::file_type::directory_file) {
    Key names("folder");
    // kerf's own hidden folders have random names, and last only as long as a command.
    for (const std::string &entry : listFolder(path))
      if (StringRef name = sys::path::filename(entry); !name.starts_with(".kerf-"))
        names.add(name);
    return names.digest();
  }
  if (type == fs::file_type::regular_file) {
    // XXH3 is several times as fast as BLAKE3, and a toolchain is hundreds of megabytes.
    if (auto file =
            MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false)) {
      StringRef bytes = (*file)->getBuffer();
      XXH128_hash_t hash = xxh3_128bits({bytes.bytes_begin(), bytes.size()});
      return formatv("{0} {1} {2}", bytes.size(), hash.high64, hash.low64);
    }
  }
  return fs::exists(path) ? localIdentity(path) : "absent";
}

std::string fingerprint(ArrayRef<std::string> paths) {
  return paths.size() == 1 ? fingerprintOne(paths.front())
                           : combineFingerprints(paths, fingerprintOne);
}

std::string combineFingerprints(ArrayRef<std::string> paths,
                                function_ref<std::string(const std::string &)> ofOne) {
  Key key("contents");
  for (const std::string &path : paths)
    key.add(ofOne(path));
  return key.digest();
}

} // namespace kerf
