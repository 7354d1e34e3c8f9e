// The totals are one small file, which each command rewrites in place under a lock:
//
//   kerf-totals 1
//   bucket_hit 120
//   since 1767225600
//
// An id that this release does not know is kept.

#include "store/Totals.h"

#include "store/Folder.h"
#include "support/OutputFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <ctime>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

using namespace llvm;

namespace kerf {
namespace {

constexpr StringLiteral totalsHeader = "kerf-totals 1\n";
constexpr size_t mostBytes = 8192;

class TotalsFile {
public:
  TotalsFile(const Settings &settings, bool writes);
  TotalsFile(const TotalsFile &) = delete;
  TotalsFile &operator=(const TotalsFile &) = delete;
  ~TotalsFile() { ::close(file); }

  /// Returns nothing for a file of a later version. A damaged line counts as zero.
  std::optional<Counters> read() const;
  std::error_code write(Counters totals) const;

  const std::string path;
  std::error_code problem;

private:
  int file;
};

TotalsFile::TotalsFile(const Settings &settings, bool writes)
    : path(settings.cacheFolder + "/v1/totals"),
      file(::open(path.c_str(), (writes ? O_RDWR : O_RDONLY) | O_CLOEXEC)) {
  if (file < 0 && writes && !createFolder(sys::path::parent_path(path).str())) {
    file = ::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file >= 0)
      shareWithGroup(path);
  }
  if (file < 0)
    problem = errnoAsErrorCode();
  // A process that is stopped with the lock may cost a count, but must not hold up a build.
  for (int tries = 500; tries > 0 && ::flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
       --tries)
    ::usleep(1000);
}

std::optional<Counters> TotalsFile::read() const {
  char bytes[mostBytes];
  StringRef text(bytes, std::max<ssize_t>(::pread(file, bytes, sizeof bytes, 0), 0));
  if (!text.consume_front(totalsHeader) && text.starts_with(totalsHeader.drop_back(2)))
    return std::nullopt;
  Counters totals;
  for (StringRef line : split(text, '\n'))
    if (uint64_t count = 0; to_integer(line.split(' ').second, count, 10))
      totals[line.split(' ').first.str()] = count;
  return totals;
}

std::error_code TotalsFile::write(Counters totals) const {
  totals.try_emplace(sinceId, std::time(nullptr));
  std::string text = totalsHeader.str();
  for (const auto &[id, count] : totals)
    text += id + " " + utostr(count) + "\n";
  if (problem || !mayWrite(text.size()))
    return problem ? problem : std::make_error_code(std::errc::file_too_large);
  bool isWritten =
      ::pwrite(file, text.data(), text.size(), 0) == std::ssize(text) &&
      (::lseek(file, 0, SEEK_END) == std::ssize(text) || ::ftruncate(file, std::ssize(text)) == 0);
  return isWritten ? std::error_code() : errnoAsErrorCode();
}

} // namespace

void addToTotals(const Settings &settings, const Counters &counts) {
  if (settings.cacheFolder.empty())
    return;
  TotalsFile file(settings, /*writes=*/true);
  std::optional<Counters> totals = file.read();
  if (!totals)
    return;
  for (const auto &[id, count] : counts)
    (*totals)[id] += count;
  std::ignore = file.write(std::move(*totals));
}

Expected<Counters> readTotals(const Settings &settings) {
  TotalsFile file(settings, /*writes=*/false);
  if (file.problem && file.problem != std::errc::no_such_file_or_directory)
    return fileError(file.path, "cannot read: " + file.problem.message());
  if (std::optional<Counters> totals = file.read())
    return *totals;
  return fileError(file.path, "a later kerf has written it; 'kerf stats --zero' starts anew");
}

Error zeroTotals(const Settings &settings) {
  TotalsFile file(settings, /*writes=*/true);
  std::error_code code = file.write({});
  return code ? make_error<WriteError>(file.path, code) : Error::success();
}

} // namespace kerf
