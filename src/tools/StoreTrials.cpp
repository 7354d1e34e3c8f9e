#include "store/Folder.h"
#include "store/RemoteStore.h"
#include "support/Files.h"
#include "support/Path.h"
#include "support/Url.h"
#include "tools/Trials.h"

#include <unistd.h>

using namespace llvm;
namespace fs = llvm::sys::fs;

namespace kerf {

bool tellTrial(StringRef what, StringRef problem, const Twine &advice) {
  if (problem.empty())
    outs() << "  ok      " << what << '\n';
  else
    outs() << "  FAILED  " << what << ": " << problem << "\n          " << advice << '\n';
  outs().flush();
  return problem.empty();
}

/// A folder that is yet to be made is tried by the one that would hold it.
static Error tryFolder(StringRef folder) {
  for (fs::file_status status; fs::status(folder, status, /*Follow=*/false) && folder != "/";)
    folder = sys::path::parent_path(folder);
  if (!fs::is_directory(folder))
    return fileError(folder, "it is not a folder");
  std::string path = pathIn(folder, ".kerf-doctor-" + Twine(::getpid())), contents(4096, 'k');
  if (Error error = writeFile(path, contents))
    return error;
  Expected<std::string> read = readFile(path);
  std::ignore = fs::remove(path);
  if (!read)
    return read.takeError();
  return *read == contents ? Error::success()
                           : fileError(folder, "it does not give back what was written");
}

/// Another user's entries may be closed to this one.
static Error tryEntry(const std::string &folder) {
  std::error_code code;
  for (fs::directory_iterator next(folder, code), end; !code && next != end; next.increment(code))
    if (sys::path::filename(next->path()).starts_with(entryPrefix) &&
        ::access(next->path().c_str(), R_OK) != 0 && errno == EACCES)
      return fileError(next->path(), "cannot read: " + errnoAsErrorCode().message());
  return code == std::errc::permission_denied ? fileError(folder, "cannot list: " + code.message())
                                              : Error::success();
}

static Error tryFolders(const std::string &entries) {
  for (const std::string &folder : {entries, entries + "/fingerprints"})
    if (Error error = tryFolder(folder))
      return error;
  return tryEntry(entries);
}

bool tryCache(const Settings &settings) {
  outs() << "cache:    " << (settings.cacheFolder.empty() ? "off" : settings.cacheFolder) << '\n';
  return settings.cacheFolder.empty() ||
         tellTrial("writing and reading",
                   toString(tryFolders(absolutePath(settings.cacheFolder + "/v1"))),
                   "Make room or give yourself access, or set KERF_CACHE_DIR to another folder.");
}

bool tryServer(const Settings &settings) {
  outs() << "server:   " << (settings.remote.empty() ? "none" : withoutSecrets(settings.remote))
         << '\n';
  return settings.remote.empty() ||
         tellTrial(
             settings.remoteIsReadOnly ? "reading" : "writing and reading",
             toString(tryRemote(settings)),
             "Check KERF_REMOTE, KERF_REMOTE_TOKEN and KERF_REMOTE_CA_FILE; 'kerf config' "
             "shows where each is set. A job that may not write needs KERF_REMOTE_READ_ONLY=1.");
}

} // namespace kerf
